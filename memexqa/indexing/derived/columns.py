"""What a segment keeps of each listing, so that conditions, answers and browsing never scan the catalog."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from datetime import datetime, timedelta
from functools import cached_property
from itertools import chain, compress
from pathlib import Path, PurePath
from typing import NamedTuple, Self

import msgspec
import numpy as np
from sqlalchemy import Connection, Row, select

from memexqa.catalog.database import chunks, rows_in
from memexqa.catalog.schema import listings
from memexqa.indexing.derived.checks import save_array

GUESSED = "modified"  # the date source that proves nothing
DAY_SECONDS, MICROSECONDS = 86_400, 1_000_000
_LISTED = listings.c[
    *("item_id", "files", "kind", "taken_at", "date_source", "favourite", "people", "albums", "folders"),
    *("latitude", "longitude", "city", "region", "country", "country_code"),
]

_MICROSECOND = timedelta(microseconds=1)
_SCREENSHOT = re.compile(r"screen[ _-]?shot", re.IGNORECASE)

Label = tuple[str, str]  # "person", "album" or "folder", and a name


class Locality(NamedTuple):
    city: str | None = None
    region: str | None = None
    country: str | None = None
    country_code: str | None = None


@dataclass(frozen=True, eq=False)
class Columns:
    """Every field is an array, so that it can be memory-mapped. Most have one value for each row."""

    moments: np.ndarray  # see `moment_of`
    guessed: np.ndarray  # whether that is only its file's modification time
    videos: np.ndarray
    favourites: np.ndarray
    named_screenshots: np.ndarray  # whether its file or folder is named as a screenshot's is
    latitudes: np.ndarray  # NaN for none
    longitudes: np.ndarray
    towns: np.ndarray  # an index into `localities`
    label_starts: np.ndarray  # the rows with label n are label_starts[n]:label_starts[n + 1] of label_rows
    label_rows: np.ndarray
    packed_names: np.ndarray  # the localities and the labels, as MessagePack

    @classmethod
    def read(cls, connection: Connection, ids: Sequence[int]) -> Self:
        """A row for each of `ids`."""
        localities: dict[Locality, int] = {}
        labelled: dict[Label, list[int]] = defaultdict(list)
        moments, flags, positions, towns = [], [], [], []
        for number, row in enumerate(_listed(connection, ids)):
            _, files, kind, taken_at, source, favourite, people, albums, folders, latitude, longitude, *place = row
            moments.append(moment_of(taken_at))
            flags.append((source == GUESSED, kind == "video", favourite, _is_named_screenshot(files[0])))
            positions.append((latitude, longitude))
            towns.append(localities.setdefault(Locality(*place), len(localities)))
            for field, names in (("person", people), ("album", [one.title for one in albums]), ("folder", folders)):
                for name in dict.fromkeys(names):
                    labelled[field, name].append(number)
        guessed, videos, favourites, named = np.array(flags, bool).reshape(-1, 4).T.copy()
        latitudes, longitudes = np.array(positions, float).reshape(-1, 2).T.copy()
        return cls(
            np.array(moments, np.int64),
            guessed,
            videos,
            favourites,
            named,
            latitudes,
            longitudes,
            np.array(towns, np.int32),
            label_starts=np.cumsum([0, *map(len, labelled.values())]),
            label_rows=np.fromiter(chain.from_iterable(labelled.values()), np.uint32),
            packed_names=np.frombuffer(msgspec.msgpack.encode((list(localities), list(labelled))), np.uint8),
        )

    def save(self, folder: Path) -> None:
        for field in fields(self):
            save_array(folder / f"{field.name}.npy", getattr(self, field.name))

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(*(np.asarray(np.load(folder / f"{field.name}.npy", mmap_mode="r")) for field in fields(cls)))

    @property
    def localities(self) -> list[Locality]:
        return self._names[0]

    @cached_property
    def labels(self) -> dict[Label, int]:
        return {label: number for number, label in enumerate(self._names[1])}

    def rows_with(self, label: Label) -> np.ndarray:
        number = self.labels.get(label)
        return self.label_rows[slice(0) if number is None else slice(*self.label_starts[number : number + 2])]

    @cached_property
    def labellings(self) -> dict[str, tuple[list[str], np.ndarray, np.ndarray]]:
        """Of people and of albums: the names, and for each time that a row has one, the row and which name it is."""
        sizes, found = np.diff(self.label_starts), {}
        for field in ("person", "album"):
            chosen = np.array([its_field == field for its_field, _ in self.labels], bool)
            names = [name for _, name in compress(self.labels, chosen)]
            which = np.repeat(np.arange(len(names), dtype=np.int32), sizes[chosen])
            found[field] = names, self.label_rows[np.repeat(chosen, sizes)], which
        return found

    @cached_property
    def _names(self) -> tuple[list[Locality], list[Label]]:
        return msgspec.msgpack.decode(self.packed_names.data, type=tuple[list[Locality], list[Label]])


def moment_of(taken_at: datetime) -> int:
    """In microseconds from the start of day 0, as date.toordinal counts."""
    return (taken_at - datetime.min) // _MICROSECOND + DAY_SECONDS * MICROSECONDS


def time_of(moment: int) -> datetime:
    return datetime.min + (moment - DAY_SECONDS * MICROSECONDS) * _MICROSECOND


def _listed(connection: Connection, ids: Sequence[int]) -> Iterator[Row]:
    for chunk in chunks(ids):
        found = {row.item_id: row for row in rows_in(connection, select(*_LISTED), listings.c.item_id, chunk)}
        yield from map(found.__getitem__, chunk)


def _is_named_screenshot(path: str) -> bool:
    return bool(_SCREENSHOT.search(path)) and any(map(_SCREENSHOT.match, PurePath(path).parts[-2:]))
