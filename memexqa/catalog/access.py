"""Who may use the REST API: device tokens, and the one-time codes that are traded for them."""

import hashlib
import secrets
from datetime import UTC, timedelta

from sqlalchemy import Connection, delete, insert, select

from memexqa.catalog.database import Database, utc_now
from memexqa.catalog.schema import tokens
from memexqa.errors import BadInput, NotFound
from memexqa.replies import Device

CODE_LIFETIME = timedelta(minutes=10)
CODE_LETTERS = "ABCDEFGHJKMNPQRSTVWXYZ23456789"  # none that is easily taken for another
CODE_LENGTH = 10
LONGEST_NAME = 100


class Access:
    def __init__(self, database: Database) -> None:
        self._database = database

    def new_token(self, name: str) -> str:
        """A secret for the device `name`. It is stored hashed, so this is the only time it is seen."""
        with self._database.writing() as connection:
            return _issue_token(connection, "device", name)

    def new_code(self) -> str:
        code = "".join(secrets.choice(CODE_LETTERS) for _ in range(CODE_LENGTH))
        with self._database.writing() as connection:
            expired = tokens.c.created_at < utc_now() - CODE_LIFETIME
            connection.execute(delete(tokens).where(tokens.c.purpose == "code", expired))
            _store(connection, code, "code", "")
        return f"{code[: CODE_LENGTH // 2]}-{code[CODE_LENGTH // 2 :]}"

    def redeem(self, code: str, name: str, browser: bool = False) -> str:
        """Trades a code, however it was spaced or capitalised, for a token."""
        typed = _digest("".join(filter(str.isalnum, code)).upper())
        live = (tokens.c.purpose == "code") & (tokens.c.created_at >= utc_now() - CODE_LIFETIME)
        with self._database.writing() as connection:
            if not connection.execute(delete(tokens).where(live, tokens.c.digest == typed)).rowcount:
                raise NotFound("That code is wrong, used or expired. `memexqa token code` prints a new one.")
            return _issue_token(connection, "browser" if browser else "device", name)

    def device(self, token: str) -> str | None:
        """The name of the device that holds `token`; None if no device does."""
        query = select(tokens.c.name).where(tokens.c.digest == _digest(token), tokens.c.purpose != "code")
        with self._database.reading() as connection:
            return connection.scalar(query)

    def devices(self) -> list[Device]:
        with self._database.reading() as connection:
            rows = connection.execute(select(tokens).where(tokens.c.purpose != "code").order_by(tokens.c.created_at))
            return [Device(row.name, row.created_at.replace(tzinfo=UTC).isoformat("T", "seconds")) for row in rows]

    def revoke(self, name: str) -> None:
        """Signs out every device of that name."""
        named = (tokens.c.name == _checked(name)) & (tokens.c.purpose != "code")
        with self._database.writing() as connection:
            if not connection.execute(delete(tokens).where(named)).rowcount:
                raise NotFound(f"No device is called {name!r}.")

    def revoke_token(self, token: str) -> None:
        with self._database.writing() as connection:
            connection.execute(delete(tokens).where(tokens.c.digest == _digest(token)))


def _checked(name: str) -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= LONGEST_NAME or not name.isprintable():
        raise BadInput(f"A device's name is 1 to {LONGEST_NAME} printable characters.")
    return name


def _issue_token(connection: Connection, purpose: str, name: str) -> str:
    token = f"mx_{secrets.token_urlsafe(32)}"
    _store(connection, token, purpose, _checked(name))
    return token


def _store(connection: Connection, secret: str, purpose: str, name: str) -> None:
    connection.execute(insert(tokens).values(digest=_digest(secret), purpose=purpose, name=name, created_at=utc_now()))


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
