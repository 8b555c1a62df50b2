"""Sorting, picking and grouping that stay quick for a million values."""

from collections.abc import Sequence

import numpy as np

FEW = 4  # codes that are quicker compared one by one than looked up


def ordered(keys: np.ndarray) -> np.ndarray:
    """A stable argsort of integers. NumPy sorts values several times as fast, so each key carries its position."""
    bits, least = len(keys).bit_length(), int(keys.min()) if len(keys) else 0
    if not len(keys) or (int(keys.max()) - least).bit_length() + bits > 63:
        return np.argsort(keys, kind="stable")
    if not (keys[1:] < keys[:-1]).any():
        return np.arange(len(keys))
    packed = keys.astype(np.int64)
    packed -= least
    packed <<= bits
    packed |= np.arange(len(keys))
    packed.sort()
    packed &= (1 << bits) - 1
    return packed


def greatest_first(keys: Sequence[np.ndarray], count: int | None = None) -> np.ndarray:
    """The positions of the `count` greatest values of the first key. Ties go by the next key, and then by position."""
    size = len(keys[0])
    keys = [key for key in keys if size and key.min() < key.max()]
    if not keys:
        return np.arange(size)[:count]
    if count is None or count >= size:
        order = ordered(-_as_integers(keys[-1]))
        for key in reversed(keys[:-1]):
            order = order.take(ordered(-_as_integers(key).take(order)))
        return order
    if not count:
        return np.empty(0, np.int64)
    cut = np.partition(keys[0], -count)[-count]
    near = np.flatnonzero(keys[0] >= cut)
    chosen, tied = near[keys[0][near] > cut], near[keys[0][near] == cut]
    tied = tied[greatest_first([key[tied] for key in keys], count - len(chosen))]
    return np.concatenate([chosen[greatest_first([key[chosen] for key in keys])], tied])


def is_among(codes: np.ndarray, wanted: Sequence[int] | np.ndarray) -> np.ndarray:
    """np.isin, for small integers that are not negative."""
    if len(wanted) <= FEW:
        found = np.zeros(len(codes), bool)
        for code in wanted:
            found |= codes == int(code)
        return found
    table = np.zeros(np.max(wanted) + 2, bool)
    table[wanted] = True
    return table.take(codes, mode="clip")


class Groups:
    """Ids in groups of equal keys, by rising key. Within a group they keep their order."""

    def __init__(self, ids: np.ndarray, keys: np.ndarray) -> None:
        order = ordered(keys)
        self.ids, keys = ids[order], keys[order]
        self._starts = np.flatnonzero(np.r_[len(ids) > 0, keys[1:] != keys[:-1]])
        self.firsts, self.sizes = self.ids[self._starts], np.diff(self._starts, append=len(ids))

    def reduced(self, operation: np.ufunc, values: np.ndarray) -> np.ndarray:
        """One value for each group, of `values` in the order of `ids`."""
        return operation.reduceat(values, self._starts)


def _as_integers(key: np.ndarray) -> np.ndarray:
    """In the same order. Read as an integer, a float's bits rise with its magnitude."""
    if key.dtype != np.float32:
        return key if key.dtype.kind == "i" else np.unique(key, return_inverse=True)[1]
    magnitudes = np.abs(key).view(np.int32)
    return np.where(key < 0, -magnitudes, magnitudes)
