"""Brings a catalog to this release's format when it is opened."""

import logging
from pathlib import Path

from sqlalchemy import inspect, text

from memexqa.catalog.database import Database, storage_errors
from memexqa.errors import Unavailable

_PACKAGE = Path(__file__).parents[1]
# A wheel carries the checkout's alembic/ as memexqa/migrations/, where it cannot shadow the alembic package.
MIGRATIONS = _PACKAGE / "migrations" if (_PACKAGE / "migrations").is_dir() else _PACKAGE.parent / "alembic"

log = logging.getLogger(__name__)


def known_formats(migrations: Path = MIGRATIONS) -> list[str]:
    """Each migration's file is named for its revision, so that opening a current catalog need not import Alembic."""
    return sorted(path.name.split("_")[0] for path in (migrations / "versions").glob("[0-9]*.py"))


def stored_format(database: Database, migrations: Path = MIGRATIONS) -> str | None:
    """None for a new catalog. One from a newer release is refused."""
    with database.reading() as connection:
        if not inspect(connection).has_table("alembic_version"):
            return None
        stored = connection.scalar(text("SELECT version_num FROM alembic_version"))
    if stored not in (known := known_formats(migrations)):
        raise Unavailable(
            f"This library was written by a newer release of MemexQA (format {stored}; this release reads up to "
            f"{known[-1]}). It is untouched: upgrade MemexQA to open it."
        )
    return str(stored)


def upgrade(database: Database, migrations: Path = MIGRATIONS) -> None:
    """Creates or migrates the schema in one transaction, after copying an existing catalog aside."""
    newest = known_formats(migrations)[-1]
    if stored_format(database, migrations) == newest:
        return
    from alembic.config import Config
    from filelock import FileLock

    from alembic import command

    with FileLock(f"{database.path}.upgrade.lock"):
        if (stored := stored_format(database, migrations)) == newest:
            return
        if stored is not None:
            copy = database.path.with_name(f"before-format-{newest}.sqlite")
            copy.unlink(missing_ok=True)
            database.copy_to(copy)
            log.warning("Upgrading the library to format %s. Its catalog as it was is kept in %s.", newest, copy)
        with storage_errors(database.path), database.engine.begin() as connection:
            connection.exec_driver_sql("PRAGMA journal_mode = WAL")
            # SQLite alters a table by copying and dropping it, which would cascade to the rows that refer to it.
            connection.exec_driver_sql("PRAGMA foreign_keys = OFF")
            connection.detach()  # so that nothing else uses it in this state
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            config = Config(attributes={"connection": connection})
            config.set_main_option("script_location", str(migrations).replace("%", "%%"))
            command.upgrade(config, "head")
            if broken := connection.exec_driver_sql("PRAGMA foreign_key_check").first():
                raise Unavailable(f"Upgrading would break the table {broken[0]}, so the library is left as it was.")
