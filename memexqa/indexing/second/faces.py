"""The step that finds, groups and names the faces in photos."""

from collections.abc import Iterator
from functools import cached_property, partial

from sqlalchemy import Connection

from ingest.faces import face_model
from memexqa.indexing.faces import grouping
from memexqa.indexing.second.step import Found, Job

LONG_SIDE = 1600


class Faces:
    name = "faces"

    def __init__(self) -> None:
        self._model = face_model()
        self.version = f"1/{self._model.id}"

    def work(self, job: Job) -> Iterator[Found]:
        if job.facts.kind == "photo":
            for _, pixels in job.pictures(LONG_SIDE):
                yield Found(partial(self._grouper.add, content_hash=job.hash, found=self._model.faces(pixels)))

    def drop(self, connection: Connection, hashes: list[str]) -> None:
        grouping.drop(connection, hashes)

    @cached_property
    def _grouper(self) -> grouping.Grouper:
        return grouping.Grouper(self._model.id)
