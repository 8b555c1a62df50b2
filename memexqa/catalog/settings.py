"""Single values that a library remembers."""

from sqlalchemy import Connection, delete, insert, select

from memexqa.catalog.schema import settings


def read_setting(connection: Connection, name: str) -> str | None:
    return connection.scalar(select(settings.c.value).where(settings.c.name == name))


def write_setting(connection: Connection, name: str, value: str | None) -> None:
    connection.execute(delete(settings).where(settings.c.name == name))
    if value is not None:
        connection.execute(insert(settings).values(name=name, value=value))
