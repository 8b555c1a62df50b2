"""Column types for what SQL has no type of its own for."""

import hashlib
import json
import os
from typing import Any

import msgspec
from sqlalchemy import BigInteger, ColumnElement, Dialect, Integer, LargeBinary, Text, TypeDecorator

# SQLite numbers rows by itself only in a column of type INTEGER, which holds 64 bits there.
RowId = BigInteger().with_variant(Integer, "sqlite")

LONGEST_KEY_BYTES = 2400  # an entry in one of PostgreSQL's indexes holds about 2,700


def shortened(key: str) -> str:
    """Different keys stay different, and one that fits stays as it is."""
    if len(encoded := key.encode()) <= LONGEST_KEY_BYTES:
        return key
    return f"{key[:200]}…{hashlib.sha256(encoded).hexdigest()[:16]}"


class _Shortened(TypeDecorator[str]):
    impl = Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return value and shortened(value)


# Text that is indexed, and as long as a file or a query makes it.
Key = Text().with_variant(_Shortened, "postgresql")


class FileName(TypeDecorator[str]):
    """A path or name, kept as the file system's bytes, since those need not be valid text."""

    impl = LargeBinary
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> bytes | None:
        return None if value is None else os.fsencode(value)

    def process_result_value(self, value: bytes | None, dialect: Dialect) -> str | None:
        return None if value is None else os.fsdecode(value)


class FileNames(TypeDecorator[list[str]]):
    """A list of paths, as JSON, whose escapes can hold what is not valid text."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: list[str] | None, dialect: Dialect) -> str:
        return json.dumps(value)

    def process_result_value(self, value: str | None, dialect: Dialect) -> list[str]:
        return json.loads(value or "[]")


class Record(TypeDecorator[Any]):
    """A dataclass or a collection of the given type, as JSON."""

    impl = Text
    cache_ok = True

    def __init__(self, shape: Any) -> None:
        super().__init__()
        self.shape = shape

    def process_bind_param(self, value: Any, dialect: Dialect) -> str | None:
        return None if value is None else msgspec.json.encode(value).decode()

    def process_result_value(self, value: str | None, dialect: Dialect) -> Any:
        return None if value is None else msgspec.json.decode(value, type=self.shape)


def at_or_under(column: ColumnElement[str], folder: str) -> ColumnElement[bool]:
    """Paths that are `folder` or lie in it, as a range that an index can serve."""
    stem = folder.rstrip(os.sep)
    return (column == folder) | ((column >= stem + os.sep) & (column < stem + chr(ord(os.sep) + 1)))


def lies_in(path: str, folder: str) -> bool:
    """`at_or_under`, for a path at hand."""
    return path == folder or path.startswith(folder.rstrip(os.sep) + os.sep)
