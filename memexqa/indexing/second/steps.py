"""The steps of the second pass, together."""

from sqlalchemy import Connection, delete

from memexqa.catalog import errands
from memexqa.catalog.database import Database
from memexqa.catalog.schema.second_pass import errands as queue
from memexqa.catalog.settings import read_setting, write_setting
from memexqa.indexing.second.faces import Faces
from memexqa.indexing.second.printed import Printed
from memexqa.indexing.second.shots import Shots
from memexqa.indexing.second.soundtrack import Soundtrack
from memexqa.indexing.second.step import Step
from vqe.models import Model

_KINDS: tuple[type[Step], ...] = (Shots, Faces, Printed, Soundtrack)


def all_steps(model: Model) -> dict[str, Step]:
    return {kind.name: kind(model) for kind in _KINDS}


def restart_outdated(database: Database, model: Model) -> None:
    with database.writing() as connection:
        for name, step in all_steps(model).items():
            if read_setting(connection, f"version:{name}") != step.version:
                errands.restart(connection, name)
                write_setting(connection, f"version:{name}", step.version)


def drop_found(connection: Connection, hashes: list[str]) -> None:
    connection.execute(delete(queue).where(queue.c.hash.in_(hashes)))
    for kind in _KINDS:
        kind.drop(connection, hashes)
