"""The step that finds, groups and names the faces in photos."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from sqlalchemy import Connection

from ingest.faces import Face, FaceModel, face_model
from memexqa.indexing.faces import grouping
from memexqa.indexing.second.step import Found, Job, Step

LONG_SIDE = 1600


class Faces(Step):
    name = "faces"

    @property
    def version(self) -> str:
        return f"1/{self._finder.id}"

    def work(self, job: Job) -> Iterator[Found]:
        for _, pixels in job.pictures(LONG_SIDE):
            yield Found(self._finder.faces(pixels))

    def save(self, connection: Connection, content_hash: str, things: Sequence[Face]) -> None:
        self._grouper.add(connection, content_hash, things)

    @staticmethod
    def drop(connection: Connection, hashes: list[str]) -> None:
        grouping.drop(connection, hashes)

    @cached_property
    def _finder(self) -> FaceModel:
        return face_model()

    @cached_property
    def _grouper(self) -> grouping.Grouper:
        return grouping.Grouper(self._finder.id)
