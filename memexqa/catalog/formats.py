"""The formats of the catalog. Each is a migration, the same on every database."""

from pathlib import Path

from sqlalchemy import Connection, inspect, text

from memexqa.errors import Unavailable

_PACKAGE = Path(__file__).parents[1]
# A wheel carries the checkout's alembic/ as memexqa/migrations/, where it cannot shadow the alembic package.
MIGRATIONS = _PACKAGE / "migrations" if (_PACKAGE / "migrations").is_dir() else _PACKAGE.parent / "alembic"
FORMAT_TABLE = "alembic_version"


def known_formats(migrations: Path = MIGRATIONS) -> list[str]:
    """Each migration's file is named for its revision, so that opening a current catalog need not import Alembic."""
    return sorted(path.name.split("_")[0] for path in (migrations / "versions").glob("[0-9]*.py"))


def stored_format(connection: Connection, migrations: Path = MIGRATIONS) -> str | None:
    """None for a new catalog. One from a newer release is refused."""
    if not inspect(connection).has_table(FORMAT_TABLE):
        return None
    stored = connection.scalar(text(f"SELECT version_num FROM {FORMAT_TABLE}"))
    if stored not in (known := known_formats(migrations)):
        raise Unavailable(
            f"This library was written by a newer release of MemexQA (format {stored}; this release reads up to "
            f"{known[-1]}). It is untouched: upgrade MemexQA to open it."
        )
    return str(stored)


def migrate(connection: Connection, to: str, migrations: Path = MIGRATIONS) -> None:
    """Inside the caller's transaction."""
    from alembic.config import Config

    from alembic import command

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(migrations).replace("%", "%%"))
    command.upgrade(config, to)
