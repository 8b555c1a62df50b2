"""Reaches an item's files, and makes pictures of them that a browser can show."""

import io
import math
import os
import queue
from collections.abc import Generator, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np
from sqlalchemy import Row

from ingest.media import THUMBNAIL_SIDE
from ingest.media.conversions import Conversions
from ingest.media.worker import Decoder
from ingest.record import Unreadable
from memexqa.catalog.store import Store
from memexqa.errors import BadInput, Unavailable

PREVIEW_SIDE = 1600
DECODERS = 2
JPEG_END = b"\xff\xd9"


class Originals:
    """Decodes in child processes, as the indexer does, so that no file can bring down a server."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._conversions = Conversions()
        self._all = [Decoder() for _ in range(DECODERS)]
        self._idle: queue.LifoQueue[Decoder] = queue.LifoQueue()
        for decoder in self._all:
            self._idle.put(decoder)

    def path(self, listing: Row) -> Path:
        if not os.path.isfile(listing.files[0]):
            raise Unavailable("This item's file cannot be reached. Is its drive plugged in?")
        return Path(listing.files[0])

    def thumbnail(self, listing: Row) -> bytes:
        """Made again if it is missing or cut short."""
        with suppress(FileNotFoundError):
            if (jpeg := self._store.thumbnail_path(listing.hash).read_bytes()).endswith(JPEG_END):
                return jpeg
        with self._decoder(Unavailable, "This item's file") as decoder:
            jpeg = decoder.read(str(self.path(listing))).thumbnail
        with suppress(Unavailable):
            self._store.save_thumbnail(listing.hash, jpeg)
        return jpeg

    def picture(self, listing: Row, side: int) -> bytes:
        """A JPEG no larger than `side`. Those up to the thumbnail's size need no original."""
        if side > THUMBNAIL_SIDE:
            return self.preview(listing, side)
        jpeg = self.thumbnail(listing)
        return jpeg if side == THUMBNAIL_SIDE else _shrunk(jpeg, side)

    def video(self, listing: Row, start_seconds: float, form: str) -> Generator[bytes, None, None]:
        if listing.kind != "video":
            raise BadInput("This item is a photo, not a video.")
        if not 0 <= start_seconds < (listing.duration_seconds or math.inf):
            raise BadInput(f"This video has no moment at {start_seconds:g} seconds.")
        try:
            yield from self._conversions.stream(str(self.path(listing)), start_seconds, form)
        except Unreadable as error:
            raise Unavailable(f"This item's file cannot be played: {error}") from error

    def preview(self, listing: Row, side: int = PREVIEW_SIDE) -> bytes:
        with self._decoder(Unavailable, "This item's file") as decoder:
            return decoder.preview(str(self.path(listing)), side)

    def pixels(self, path: str) -> np.ndarray:
        """Of a file that the owner names, as the image encoder takes it."""
        if not os.path.isfile(path):
            raise BadInput(f"{path} is not a file.")
        with self._decoder(BadInput, path) as decoder:
            return decoder.read(path).pixels

    def close(self) -> None:
        self._conversions.close()
        for decoder in self._all:
            decoder.close()

    @contextmanager
    def _decoder(self, failure: type[Exception], name: str) -> Iterator[Decoder]:
        decoder = self._idle.get()
        try:
            yield decoder
        except (Unreadable, OSError) as error:
            raise failure(f"{name} cannot be read: {error}") from error
        finally:
            self._idle.put(decoder)


def _shrunk(jpeg: bytes, side: int) -> bytes:
    from PIL import Image

    with Image.open(io.BytesIO(jpeg)) as image:
        image.thumbnail((side, side))
        image.save(smaller := io.BytesIO(), "JPEG", quality=80)
    return smaller.getvalue()
