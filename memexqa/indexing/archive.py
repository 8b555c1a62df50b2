"""Items' files as one ZIP, made as it is read."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence

from sqlalchemy import Row
from zipstream import ZipStream

from memexqa.errors import Unavailable
from memexqa.indexing.uploads import UNFIT_FOR_NAME


class Archive:
    """It holds one file of each type of an item, so a RAW or a Live Photo's video comes along, but no second copy."""

    def __init__(self, listings: Sequence[Row]) -> None:
        self._zip, taken = ZipStream(sized=True), Counter[str]()
        for listing in listings:
            paths = {_suffix(path).lower(): path for path in reversed(listing.files) if os.access(path, os.R_OK)}
            name = os.path.basename(listing.files[0])
            if _suffix(name).lower() not in paths:  # a Live Photo's video alone would pass for the whole item
                raise Unavailable(f"{name} cannot be reached. Is its drive plugged in?")
            # An item's files keep one stem, which is what pairs them again.
            stem = _unique(UNFIT_FOR_NAME.sub("_", os.path.splitext(name)[0]), taken)
            for path in paths.values():
                self._zip.add_path(path, stem + _suffix(path), recurse=False)
        self.files, self.bytes = self._zip.num_queued(), len(self._zip)

    def __iter__(self) -> Iterator[bytes]:
        return iter(self._zip)


def _unique(stem: str, taken: Counter[str]) -> str:
    """`taken` holds the last number given to each stem, since thousands of files may be called image.jpg."""
    key, unique = stem.casefold(), stem
    while unique.casefold() in taken:
        taken[key] += 1
        unique = f"{stem} ({taken[key]})"
    taken[unique.casefold()] = 1
    return unique


def _suffix(path: str) -> str:
    return os.path.splitext(path)[1]
