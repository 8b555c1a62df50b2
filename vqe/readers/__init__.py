"""The readers: a model that answers from a passage, and one that answers from a picture. Neither needs torch."""

import threading
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from vqe.readers.picture import PictureReader
    from vqe.readers.text import TextReader

_loading = threading.Lock()


def text_reader() -> "TextReader":
    """Downloaded on first use, and loaded once."""
    with _loading:
        return _text_reader()


def picture_reader() -> "PictureReader":
    """Downloaded on first use, and loaded once."""
    with _loading:
        return _picture_reader()


@cache
def _text_reader() -> "TextReader":
    from vqe.readers.text import TextReader

    return TextReader()


@cache
def _picture_reader() -> "PictureReader":
    from vqe.readers.picture import PictureReader

    return PictureReader()
