"""How a library's folder remembers its PostgreSQL database. Without this file, the catalog is the SQLite file."""

import os
from pathlib import Path

import msgspec

from memexqa.catalog.database import sync_folder
from memexqa.errors import Unavailable

ADDRESS = "database.json"


class Address(msgspec.Struct, frozen=True):
    url: str
    key: str  # random, and among the catalog's settings too: it ties the two together

    def __repr__(self) -> str:
        return f"Address(key={self.key!r})"  # the URL may hold a password


def read_address(folder: Path) -> Address | None:
    try:
        return msgspec.json.decode((folder / ADDRESS).read_bytes(), type=Address)
    except FileNotFoundError:
        return None
    except msgspec.DecodeError:
        raise Unavailable(
            f"{folder / ADDRESS} is damaged. Delete it, then run `memexqa database URL --adopt`."
        ) from None


def write_address(folder: Path, address: Address | None) -> None:
    """All at once, and durably, since this is the moment at which a catalog has moved."""
    if address is None:
        (folder / ADDRESS).unlink(missing_ok=True)
    else:
        unfinished = folder / f"{ADDRESS}.unfinished"
        with open(unfinished, "wb", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
            file.write(msgspec.json.encode(address))
            file.flush()
            os.fsync(file.fileno())
        unfinished.replace(folder / ADDRESS)
    sync_folder(folder)
