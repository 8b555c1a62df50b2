"""The segments' columns, joined into arrays by item id. Each table is the one before it, with what changed since."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import Any, Protocol

import numpy as np
from numpy.typing import ArrayLike

from memexqa.indexing.derived.columns import DAY_SECONDS, MICROSECONDS, Columns, Label, Locality

ROOM = 4096  # spare places at the end of an array, for the items to come
# Each array by item id, with its value where there is no item.
_BLANKS: dict[str, np.generic] = {
    **dict.fromkeys(("visible", "guessed", "videos", "favourites", "named_screenshots"), np.False_),
    **dict.fromkeys(("moments", "taken"), np.int64(0)),
    **dict.fromkeys(("days", "towns"), np.int32(0)),
    **dict.fromkeys(("latitudes", "longitudes"), np.float64("nan")),
    "hours": np.uint8(0),
}


class Piece(Protocol):
    """What a table needs of a segment."""

    @property
    def through(self) -> int: ...
    @property
    def touched(self) -> np.ndarray: ...
    @property
    def ids(self) -> np.ndarray: ...
    @property
    def columns(self) -> Columns: ...


@dataclass(frozen=True, eq=False)
class Rows:
    piece: Piece
    live: np.ndarray  # the rows that no later piece has replaced

    @cached_property
    def labels(self) -> set[Label]:
        """Those that a live row has."""
        columns = self.piece.columns
        if self.live.all() or not columns.labels:
            return set(columns.labels)
        is_used = np.logical_or.reduceat(self.live[columns.label_rows], columns.label_starts[:-1])
        return set(compress(columns.labels, is_used.tolist()))


class Table:
    """Its arrays never change. It may share their memory with `before`, from which only one table may follow."""

    visible: np.ndarray
    moments: np.ndarray
    taken: np.ndarray  # the same, in whole seconds
    days: np.ndarray  # ordinals
    hours: np.ndarray
    guessed: np.ndarray
    videos: np.ndarray
    favourites: np.ndarray
    named_screenshots: np.ndarray
    latitudes: np.ndarray
    longitudes: np.ndarray
    towns: np.ndarray  # an index into `localities`; 0 is nowhere

    def __init__(self, pieces: Sequence[Piece], before: "Table | None" = None) -> None:
        self.sequence: int = pieces[-1].through if pieces else 0
        since = before.sequence if before else -1
        ends = (1 + int(piece.touched.max(initial=0)) for piece in pieces if piece.through > since)
        self._size: int = max([len(before.visible) if before else 1, *ends])
        self.parts: list[Rows] = _live_parts(pieces, self._size, before.parts if before else [])
        self._numbers: dict[Locality, int] = dict(before._numbers) if before else {Locality(): 0}
        self._new = [part for part in self.parts if part.piece.through > since]
        self._written = _joined(part.piece.ids[part.live] for part in self._new)
        self._rewritten = np.unique(self._changed_since(since, below=len(before.visible) if before else 0))
        values = {part.piece: self._values(part.piece.columns) for part in self._new}
        for name, blank in _BLANKS.items():
            old = getattr(before, name) if before else np.empty(0, blank.dtype)
            setattr(self, name, self._patched(old, {piece: values[piece][name] for piece in values}, blank))
        self.localities = list(self._numbers)
        self.count = int(np.count_nonzero(self.visible))

    def unlike(self, older: "Table") -> np.ndarray:
        """The items in which the two may differ."""
        return self._changed_since(older.sequence, below=self._size)

    def days_unlike(self, other: "Table") -> np.ndarray | None:
        """The days on which the two may differ. None if they do not even number their towns alike."""
        older, newer = sorted((self, other), key=lambda table: table.sequence)
        if newer.localities[: len(older.localities)] != older.localities:
            return None
        ids = newer.unlike(older)
        return np.union1d(newer.days[ids], older.days[ids[ids < len(older.days)]])

    @cached_property
    def labels(self) -> set[Label]:
        return set().union(*(part.labels for part in self.parts))

    def labelled(self, label: Label) -> np.ndarray:
        """The items that have it, in no order."""
        found = ((part, part.piece.columns.rows_with(label)) for part in self.parts if label in part.labels)
        return _joined(part.piece.ids.take(rows[part.live.take(rows)]) for part, rows in found)

    def labellings(self, field: str, among: np.ndarray | None = None) -> tuple[list[str], np.ndarray, np.ndarray]:
        """The names in a field, and for each time that an item of the mask has one, the item and which name it is."""
        names = sorted(name for its_field, name in self.labels if its_field == field)
        numbers, ids, which = {name: number for number, name in enumerate(names)}, [], []
        for part in reversed(self.parts):
            theirs, rows, labels = part.piece.columns.labellings[field]
            kept = (part.live if among is None else part.live & among.take(part.piece.ids)).take(rows)
            ids.append(part.piece.ids.take(rows[kept]))
            which.append(np.array([numbers.get(name, -1) for name in theirs], np.int64).take(labels[kept]))
        return names, _joined(ids), _joined(which)

    @cached_property
    def calendar(self) -> np.ndarray:
        """The days that have items, oldest first."""
        used = np.zeros(self.days.max() + 1, bool)
        used[self.days] = True
        return 1 + np.flatnonzero(used[1:])

    def mask(self, ids: ArrayLike) -> np.ndarray:
        mask = np.zeros_like(self.visible)
        mask[np.asarray(ids, np.int64)] = True
        return mask

    def _changed_since(self, sequence: int, below: int) -> np.ndarray:
        """The items that may differ from those of the table as of `sequence`, of those `below` an id."""
        touched = (part.piece.touched for part in self.parts if part.piece.through > sequence)
        return _joined(ids[ids < below] for ids in touched)

    def _values(self, columns: Columns) -> dict[str, np.ndarray]:
        taken = columns.moments // MICROSECONDS
        numbers = [self._numbers.setdefault(locality, len(self._numbers)) for locality in columns.localities]
        return vars(columns) | {
            "visible": np.ones(len(taken), bool),
            "taken": taken,
            "days": taken // DAY_SECONDS,
            "hours": (taken // 3600 % 24).astype(np.uint8),
            "towns": np.array(numbers, np.int32)[columns.towns],
        }

    def _patched(self, old: np.ndarray, columns: Mapping[Any, np.ndarray], blank: np.generic) -> np.ndarray:
        """`old` is of the table before. `columns` has the values by row, at least of each piece that is new since.

        Unless an old item's value changes, the new items are written behind the old ones, out of `old`'s sight.
        """
        ids, kept, whole = self._written, len(old), old.base
        values = np.concatenate([old[:0], *(columns[part.piece][part.live] for part in self._new)], dtype=old.dtype)
        again = ids < kept
        now = np.full_like(old[self._rewritten], blank)
        now[np.searchsorted(self._rewritten, ids[again])] = values[again]
        if whole is not None and len(whole) >= self._size and now.tobytes() == old[self._rewritten].tobytes():
            ids, values = ids[~again], values[~again]
        else:
            whole = np.empty((self._size + ROOM, *old.shape[1:]), old.dtype)
            whole[:kept], whole[self._rewritten] = old, blank
        whole[kept : self._size] = blank
        whole[ids] = values
        return whole[: self._size]


def _live_parts(pieces: Sequence[Piece], size: int, earlier: Sequence[Rows]) -> list[Rows]:
    """A part that is as it was stays the same object, with what it has worked out."""
    known, superseded, parts = {part.piece: part for part in earlier}, np.zeros(size, bool), []
    for piece in reversed(pieces):
        live = ~superseded.take(piece.ids)
        superseded[piece.touched] = True
        parts.append(known[piece] if piece in known and np.array_equal(known[piece].live, live) else Rows(piece, live))
    return parts


def _joined(ids: Iterable[np.ndarray]) -> np.ndarray:
    return np.concatenate([np.empty(0, np.int64), *ids])
