"""The part of `Library` that hands out items' files, and takes in new ones."""

from collections.abc import Generator, Iterable, Sequence
from pathlib import Path
from typing import BinaryIO, Literal

from ingest.media import THUMBNAIL_SIDE
from memexqa.catalog.listing import find_listings
from memexqa.indexing import indexer, transfers, uploads
from memexqa.indexing.archive import Archive
from memexqa.indexing.originals import PREVIEW_SIDE
from memexqa.library.core import Core
from memexqa.replies import Item
from memexqa.replies.phones import Transfer

UPLOAD_WAIT_SECONDS = 600


class Files:
    _core: Core
    _watched: bool

    def hidden_among(self, item_ids: Sequence[str]) -> list[str]:
        with self._core.database.reading() as connection:
            return [row.uid for row in find_listings(connection, item_ids) if row.hidden]

    def checksum(self, item_id: str) -> str:
        """The SHA-256 of the main file."""
        return self._core.listing(item_id).hash

    def thumbnail(self, item_id: str, side: int = THUMBNAIL_SIDE) -> bytes:
        """A JPEG whose longer side is at most `side`."""
        return self._core.originals.picture(self._core.listing(item_id), side)

    def preview(self, item_id: str) -> bytes:
        return self.thumbnail(item_id, PREVIEW_SIDE)

    def original(self, item_id: str) -> tuple[Path, str]:
        """The main file, and its media type."""
        found = self._core.listing(item_id)
        return self._core.originals.path(found), found.media_type

    def video(
        self, item_id: str, start_seconds: float = 0, form: Literal["mp4", "webm"] = "mp4"
    ) -> Generator[bytes, None, None]:
        """A video from that moment on, converted as it is read into a form that browsers play."""
        return self._core.originals.video(self._core.listing(item_id), start_seconds, form)

    def archive(self, item_ids: Sequence[str]) -> Archive:
        """The items' files as a ZIP, which is made as it is read."""
        with self._core.database.reading() as connection:
            return Archive(find_listings(connection, item_ids))

    def missing(self, checksums: Iterable[str]) -> list[str]:
        """Those of the SHA-256 sums, in hex, whose files the library does not hold within reach."""
        wanted = list(dict.fromkeys(map(transfers.checked_sum, checksums)))
        with self._core.database.reading() as connection:
            held = uploads.held(connection, wanted)
        return [checksum for checksum in wanted if checksum not in held]

    def upload(self, name: str, stream: BinaryIO) -> tuple[Item, bool]:
        """Stores a file and runs its first pass. Returns its item, and whether the file was new."""
        content_hash, path = uploads.receive(self._core.store, name, stream)
        return self._when_read(content_hash, path), path is not None

    def begin_transfer(self, name: str, size: int, checksum: str) -> Transfer:
        """Starts an upload in parts, or finds how far the last try with that file got."""
        checksum = transfers.checked_sum(checksum)
        if not self.missing([checksum]):
            return Transfer(checksum, size, size, self._when_read(checksum, None))
        return self._transfer(checksum, transfers.begin(self._core.store, checksum, name, size))

    def continue_transfer(self, transfer_id: str, offset: int, part: BinaryIO) -> Transfer:
        """Adds the bytes from `offset`. The last part brings the item."""
        return self._transfer(transfer_id, transfers.append(self._core.store, transfer_id, offset, part))

    def cancel_transfer(self, transfer_id: str) -> None:
        transfers.cancel(self._core.store, transfer_id)

    def _transfer(self, checksum: str, state: transfers.State) -> Transfer:
        item = self._when_read(checksum, state.path) if state.offset == state.size else None
        return Transfer(checksum, state.size, state.offset, item)

    def _when_read(self, content_hash: str, path: Path | None) -> Item:
        if path and not self._watched:
            indexer.index(self._core.store, self._core.model, quick=True)
        with uploads.when_read(self._core.store, content_hash, path, UPLOAD_WAIT_SECONDS) as (connection, item_id):
            return self._core.item(connection, item_id)
