"""Who may use the REST API: device tokens, and the one-time codes that are traded for them."""

import hashlib
import secrets
from datetime import UTC

from sqlalchemy import Connection, Row, delete, func, insert, select

from memexqa.catalog.database import Database, utc_now
from memexqa.catalog.schema import tokens
from memexqa.errors import BadInput, NotFound
from memexqa.replies.phones import CODE_LIFETIME, Device

CODE_LETTERS = "ABCDEFGHJKMNPQRSTVWXYZ23456789"  # none that is easily taken for another
CODE_LENGTH = 10
LONGEST_NAME = 100
ID_LENGTH = 12  # a device's id is the start of its token's digest
# What a secret is for. A device was paired by a code, and a script's token was made on this computer.
DEVICE, SCRIPT, OWNER, CODE, OWNERS_CODE = "device", "script", "browser", "code", "owner's code"

_IS_CODE = tokens.c.purpose.in_([CODE, OWNERS_CODE])
_DEVICES = select(tokens).where(~_IS_CODE)


class Access:
    def __init__(self, database: Database) -> None:
        self._database = database

    def new_token(self, name: str) -> str:
        """A secret for the device `name`. It is stored hashed, so this is the only time it is seen."""
        with self._database.writing() as connection:
            return _issue_token(connection, SCRIPT, name)

    def new_code(self, *, owner: bool = False) -> str:
        """A browser that signs in with an `owner`'s code may manage folders and devices."""
        code = "".join(secrets.choice(CODE_LETTERS) for _ in range(CODE_LENGTH))
        with self._database.writing() as connection:
            expired = tokens.c.created_at < utc_now() - CODE_LIFETIME
            connection.execute(delete(tokens).where(_IS_CODE, expired))
            _store(connection, code, OWNERS_CODE if owner else CODE, "")
        return f"{code[: CODE_LENGTH // 2]}-{code[CODE_LENGTH // 2 :]}"

    def redeem(self, code: str, name: str, browser: bool = False) -> str:
        """Trades a code, however it was spaced or capitalised, for a token."""
        typed = _digest("".join(filter(str.isalnum, code)).upper())
        live = _IS_CODE & (tokens.c.created_at >= utc_now() - CODE_LIFETIME)
        with self._database.writing() as connection:
            used = connection.scalar(delete(tokens).where(live, tokens.c.digest == typed).returning(tokens.c.purpose))
            if used is None:
                raise NotFound("That code is wrong, used or expired. `memexqa token code` prints a new one.")
            return _issue_token(connection, OWNER if browser and used == OWNERS_CODE else DEVICE, name)

    def device(self, token: str) -> Device | None:
        """The one that holds `token`."""
        with self._database.reading() as connection:
            row = connection.execute(_DEVICES.where(tokens.c.digest == _digest(token))).first()
        return None if row is None else _device(row)

    def devices(self) -> list[Device]:
        with self._database.reading() as connection:
            return list(map(_device, connection.execute(_DEVICES.order_by(tokens.c.created_at))))

    def revoke(self, device: str) -> None:
        """Signs out the device with that id, or every device of that name."""
        device = _checked(device)
        meant = (tokens.c.name == device) | (func.substr(tokens.c.digest, 1, ID_LENGTH) == device)
        with self._database.writing() as connection:
            if not connection.execute(delete(tokens).where(meant, ~_IS_CODE)).rowcount:
                raise NotFound(f"No device is called {device!r}.")


def _device(row: Row) -> Device:
    created_at = row.created_at.replace(tzinfo=UTC).isoformat("T", "seconds")
    return Device(row.digest[:ID_LENGTH], row.name, created_at, row.purpose == OWNER, row.purpose != DEVICE)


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
