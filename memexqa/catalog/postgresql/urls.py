"""Reads a database's URL as libpq does. No message here quotes it, since it may hold a password."""

import re
from typing import Any

from psycopg import ProgrammingError
from psycopg.conninfo import conninfo_to_dict

from memexqa.errors import BadInput

_SCHEME = re.compile(r"postgres(ql)?(\+\w+)?://")  # SQLAlchemy's way to name a driver is passed over
_WRONG = (
    "That is not a PostgreSQL URL. Write one like postgresql://USER:PASSWORD@HOST:PORT/DATABASE, and in the password "
    "write %40 for @, %2F for /, %20 for a space and %25 for %."
)


def parameters(url: str) -> dict[str, Any]:
    if not (scheme := _SCHEME.match(url)) or not url.isprintable():
        raise BadInput(_WRONG)
    rest = url[scheme.end() :]
    # Else libpq would take part of the password for a host or a database, and name that in its errors.
    if re.search("[@/].*@", rest):
        raise BadInput(_WRONG)
    try:
        found = conninfo_to_dict(f"postgresql://{rest}")
    except (ProgrammingError, UnicodeError):
        raise BadInput(_WRONG) from None
    if not re.fullmatch("[0-9,]*", str(found.get("port", ""))):
        raise BadInput(_WRONG)
    if not found.get("dbname"):
        raise BadInput("The URL names no database. Write one like postgresql://USER@HOST/DATABASE.")
    return found


def shown(found: dict[str, Any]) -> str:
    """Where the database is, with nothing secret."""
    user, host, port = (found.get(name, "") for name in ("user", "host", "port"))
    who, where = user and f"{user}@", f"{port and f':{port}'}/{found['dbname']}"
    if host.startswith("/"):  # the folder of a socket
        return f"postgresql://{who}{where}?host={host}"
    return f"postgresql://{who}{f'[{host}]' if ':' in host else host}{where}"
