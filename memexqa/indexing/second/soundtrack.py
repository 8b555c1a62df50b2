"""The step that listens to videos for speech and sounds."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from sqlalchemy import Connection

from ingest.record import Passage
from memexqa.catalog.passages import drop_passages, save_passages
from memexqa.indexing.second.step import Found, Job, Step

if TYPE_CHECKING:
    from ingest.audio.listening import Listener


class Soundtrack(Step):
    name = "soundtrack"

    def work(self, job: Job) -> Iterator[Found]:
        for passages, through_seconds in self._listener.listen(job.path, job.resume_seconds):
            yield Found(passages, through_seconds)

    def save(self, connection: Connection, content_hash: str, things: Sequence[Passage]) -> None:
        save_passages(connection, content_hash, things)

    @staticmethod
    def drop(connection: Connection, hashes: list[str]) -> None:
        drop_passages(connection, hashes, "speech", "sound")

    @cached_property
    def _listener(self) -> "Listener":
        from ingest.audio.listening import Listener

        return Listener()
