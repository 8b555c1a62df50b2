"""The step that listens to videos for speech and sounds."""

from collections.abc import Iterator
from functools import cached_property, partial
from typing import TYPE_CHECKING

from sqlalchemy import Connection

from memexqa.catalog.passages import drop_passages, save_passages
from memexqa.indexing.second.step import Found, Job

if TYPE_CHECKING:
    from ingest.audio.listening import Listener


class Soundtrack:
    name, version = "soundtrack", "1"

    def work(self, job: Job) -> Iterator[Found]:
        for passages, through_seconds in self._listener.listen(job.path, job.resume_seconds):
            yield Found(partial(save_passages, content_hash=job.hash, found=passages), through_seconds)

    def drop(self, connection: Connection, hashes: list[str]) -> None:
        drop_passages(connection, hashes, "speech", "sound")

    @cached_property
    def _listener(self) -> "Listener":
        from ingest.audio.listening import Listener

        return Listener()
