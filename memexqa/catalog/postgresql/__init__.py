"""The catalog on a PostgreSQL server. The driver is imported only by libraries that use one."""

from pathlib import Path
from typing import TYPE_CHECKING

from memexqa.catalog.address import Address
from memexqa.errors import Unavailable

if TYPE_CHECKING:
    from memexqa.catalog.postgresql.database import PostgreSQL


def connect(address: Address, folder: Path) -> "PostgreSQL":
    """On behalf of the library in `folder`."""
    try:
        import psycopg  # noqa: F401
    except ImportError:
        raise Unavailable(
            "PostgreSQL needs its driver, which is an extra: pip install 'memexqa[postgresql]'."
        ) from None
    from memexqa.catalog.postgresql.database import PostgreSQL

    return PostgreSQL(address, folder)
