"""Brings a catalog to this release's format when it is opened."""

import logging
from pathlib import Path

from memexqa.catalog.copying import snapshot
from memexqa.catalog.database import Database
from memexqa.catalog.formats import MIGRATIONS, known_formats, migrate, stored_format

log = logging.getLogger(__name__)


def upgrade(database: Database, folder: Path, migrations: Path = MIGRATIONS) -> None:
    """Creates or migrates the schema in one transaction, after copying an existing catalog into `folder`."""

    def present_format() -> str | None:
        with database.reading() as connection:
            return stored_format(connection, migrations)

    newest = known_formats(migrations)[-1]
    if present_format() == newest:
        return
    from filelock import FileLock

    with FileLock(folder / "catalog.sqlite.upgrade.lock"):
        if (stored := present_format()) == newest:
            return
        if stored is not None:
            copy = folder / f"before-format-{newest}.sqlite"
            copy.unlink(missing_ok=True)
            snapshot(database, copy)
            log.warning("Upgrading the library to format %s. Its catalog as it was is kept in %s.", newest, copy)
        with database.migrating() as connection:
            migrate(connection, newest, migrations)
