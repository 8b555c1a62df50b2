"""The step that reads printed text."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from sqlalchemy import Connection

from ingest.printed.reader import PrintReader, long_side_for
from ingest.record import Passage
from memexqa.catalog.passages import drop_passages, save_passages
from memexqa.indexing.second.step import Found, Job, Step


class Printed(Step):
    name = "print"

    def work(self, job: Job) -> Iterator[Found]:
        for (start, end), pixels in job.pictures(long_side_for(job.facts.width, job.facts.height)):
            text = self._reader.read(pixels)
            passage = Passage("print", text, start=start, end=end) if end else Passage("print", text)
            yield Found([passage] if text else [], end)

    def save(self, connection: Connection, content_hash: str, things: Sequence[Passage]) -> None:
        save_passages(connection, content_hash, things)

    @staticmethod
    def drop(connection: Connection, hashes: list[str]) -> None:
        drop_passages(connection, hashes, "print")

    @cached_property
    def _reader(self) -> PrintReader:
        return PrintReader()
