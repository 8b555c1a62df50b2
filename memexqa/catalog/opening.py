"""Finds a library's database, and makes sure that the two belong together.

The locks that keep to one indexer, and the derived indexes, lie in the folder. So a catalog serves one folder only.
"""

from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import Connection, inspect

from memexqa.catalog import postgresql
from memexqa.catalog.address import Address, read_address
from memexqa.catalog.database import Database
from memexqa.catalog.relocation import uploads_folder
from memexqa.catalog.schema import settings
from memexqa.catalog.settings import read_setting
from memexqa.catalog.sqlite import CATALOG, SQLite
from memexqa.errors import Unavailable

if TYPE_CHECKING:
    from memexqa.catalog.postgresql.database import PostgreSQL

KEY = "library_key"  # a setting
OWN_CATALOG = "Give this folder a catalog of its own with `memexqa database sqlite`."


def open_database(folder: Path, may_be_copy: bool = False) -> Database:
    address = read_address(folder)
    database: Database
    if address is None:
        database = SQLite(folder / CATALOG)
    else:
        database = server = postgresql.connect(address, folder)
        try:
            with server.reading() as connection:
                require_own(server, connection, address)
                if not may_be_copy:
                    refuse_copy(server, connection, address, folder)
        except BaseException:
            server.close()
            raise

    def refuse_if_moved() -> None:
        """Or a program that waited for the lock during a move would write to the catalog that was left behind."""
        if read_address(folder) != address:
            raise Unavailable("The library's catalog has just moved to another database. Start MemexQA again.")

    database.on_begin = refuse_if_moved
    return database


def stored_key(connection: Connection) -> str | None:
    """None unless the database holds a catalog, whatever other tables it has."""
    tables = inspect(connection)
    if not tables.has_table(settings.name):
        return None
    is_ours = [column["name"] for column in tables.get_columns(settings.name)] == settings.c.keys()
    return read_setting(connection, KEY) if is_ours else None


def require_own(server: "PostgreSQL", connection: Connection, address: Address) -> None:
    if (key := stored_key(connection)) is None:
        raise Unavailable(f"{server.name} holds no catalog any more. Bring back a backup with `memexqa restore FILE`.")
    if key != address.key:
        raise Unavailable(
            f"The catalog in {server.name} now belongs to another library folder. Use that one, or take the catalog "
            "over with `memexqa database URL --adopt`."
        )


def refuse_copy(server: "PostgreSQL", connection: Connection, address: Address, folder: Path) -> None:
    """A folder that was moved is welcome: nothing is left where the catalog last saw it."""
    if (uploads := uploads_folder(connection)) and (former := Path(uploads).parent) != folder:
        try:
            theirs = read_address(former)
        except OSError:  # out of this user's reach
            theirs = None
        if theirs and theirs.key == address.key and not former.samefile(folder):
            raise Unavailable(f"{folder} is a copy of {former}, which uses {server.name}. {OWN_CATALOG}")
    if server.is_used_by_another_folder(connection):
        raise Unavailable(f"Another copy of {folder}, perhaps on another computer, is using {server.name}.")
