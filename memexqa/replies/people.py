"""People and their faces."""

from dataclasses import dataclass
from datetime import date
from typing import Literal

Source = Literal["owner", "file", "recognised"]


@dataclass(frozen=True)
class Person:
    """Someone with a name, or a group of faces that has none yet."""

    id: int | None  # the id of any of their faces stands for them; null if only the files name them
    name: str | None
    count: int  # of items
    cover: int | None  # their clearest face
    born: date | None
    spellings: list[str]  # names in the files that the owner changed to this one


@dataclass(frozen=True)
class Face:
    id: int
    item: str
    box: list[float]  # left, top, right and bottom, as shares of the upright picture
    name: str | None
    source: Source | None  # of the name
