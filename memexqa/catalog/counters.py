"""The counters that number a table's rows. Those of items, faces and the log never give a number twice."""

from sqlalchemy import Connection, Table, column, delete, func, insert, select, table

_SQLITE = table("sqlite_sequence", column("name"), column("seq"))


def read_counter(connection: Connection, numbered: Table) -> int:
    """The highest number given so far, whether or not its row is still there."""
    (number,) = numbered.primary_key
    if connection.dialect.name == "sqlite":
        counted = connection.scalar(select(_SQLITE.c.seq).where(_SQLITE.c.name == numbered.name))
    else:
        counted = connection.scalar(select(func.pg_sequence_last_value(_sequence(connection, numbered))))
    return max(counted or 0, connection.scalar(select(func.max(number))) or 0)


def set_counter(connection: Connection, numbered: Table, last: int) -> None:
    if connection.dialect.name == "sqlite":
        connection.execute(delete(_SQLITE).where(_SQLITE.c.name == numbered.name))
        connection.execute(insert(_SQLITE).values(name=numbered.name, seq=last))
    else:
        connection.execute(select(func.setval(_sequence(connection, numbered), last)))


def _sequence(connection: Connection, numbered: Table) -> str:
    (number,) = numbered.primary_key
    return connection.execute(select(func.pg_get_serial_sequence(numbered.name, number.name))).scalar_one()
