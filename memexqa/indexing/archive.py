"""Items' files as one ZIP, made as it is read."""

import os
from collections.abc import Iterator, Sequence
from itertools import count

from sqlalchemy import Row
from zipstream import ZipStream

from memexqa.errors import Unavailable
from memexqa.indexing.uploads import UNFIT_FOR_NAME


class Archive:
    """It holds one file of each type of an item, so a RAW or a Live Photo's video comes along, but no second copy."""

    def __init__(self, listings: Sequence[Row]) -> None:
        self._zip, taken = ZipStream(sized=True), set[str]()
        for listing in listings:
            paths = {_suffix(path).lower(): path for path in reversed(listing.files) if os.access(path, os.R_OK)}
            name = os.path.basename(listing.files[0])
            if not paths:
                raise Unavailable(f"{name} cannot be reached. Is its drive plugged in?")
            stem = UNFIT_FOR_NAME.sub("_", os.path.splitext(name)[0])
            # An item's files keep one stem, which is what pairs them again.
            stem = next(s for n in count(1) if (s := f"{stem} ({n})" if n > 1 else stem).casefold() not in taken)
            taken.add(stem.casefold())
            for path in paths.values():
                self._zip.add_path(path, stem + _suffix(path), recurse=False)
        self.files, self.bytes = self._zip.num_queued(), len(self._zip)

    def __iter__(self) -> Iterator[bytes]:
        return iter(self._zip)


def _suffix(path: str) -> str:
    return os.path.splitext(path)[1]
