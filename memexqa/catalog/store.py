"""A library's folder: the catalog, and where everything else in it lies."""

import os
import re
import secrets
from pathlib import Path

from ingest.formats import MEDIA_SUFFIXES
from memexqa.catalog.database import storage_errors
from memexqa.catalog.opening import open_database
from memexqa.catalog.relocation import relocate_uploads
from memexqa.catalog.rewinds import notice_rewind
from memexqa.catalog.sqlite import CATALOG
from memexqa.catalog.upgrade import upgrade
from memexqa.errors import BadInput

INDEX = "index"
MARKER = ".memexqa-library"  # tells a scan to stay out


class Store:
    def __init__(self, path: Path) -> None:
        self.path = Path(os.path.realpath(path.expanduser()))
        self.uploads = self.path / "uploads"
        self.thumbnails = self.path / "thumbnails"
        self.index = self.path / INDEX
        prepare(self.path)
        self.database = open_database(self.path)
        try:
            upgrade(self.database, self.path)
            notice_rewind(self.database, self.index)
            relocate_uploads(self.database, str(self.uploads))
        except BaseException:
            self.database.close()  # or a restore would find it in use
            raise

    def thumbnail_path(self, content_hash: str) -> Path:
        return self.thumbnails.joinpath(content_hash[:2], content_hash[2:])

    def save_thumbnail(self, content_hash: str, jpeg: bytes) -> None:
        path = self.thumbnail_path(content_hash)
        unfinished = f"{path}.{secrets.token_hex(4)}"
        with storage_errors(path):
            if not os.path.isdir(folder := os.path.dirname(path)):
                os.makedirs(folder, exist_ok=True)
            try:
                with open(unfinished, "wb") as file:
                    file.write(jpeg)
                os.replace(unfinished, path)
            except BaseException:
                Path(unfinished).unlink(missing_ok=True)
                raise


def prepare(path: Path) -> None:
    """Makes `path` a library's folder, which only its owner can enter."""
    if re.search("[\ud800-\udfff]", str(path)):  # FAISS opens files by a name in UTF-8
        raise BadInput(f"Cannot keep a library in {str(path)!a}: its name is not valid UTF-8.")
    try:
        with storage_errors(path):
            path.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not (path / MARKER).exists():
                if any(map(_is_foreign, path.iterdir())) and not (path / CATALOG).exists():
                    raise BadInput(f"{path} holds photos or other folders. The library needs a folder of its own.")
                (path / MARKER).touch()
            if path.stat().st_mode & 0o077:
                path.chmod(0o700)
    except OSError as error:
        raise BadInput(f"Cannot keep a library in {path}: {error.strerror}.") from error


def _is_foreign(entry: Path) -> bool:
    """Scans stay out of a library's folder, and its subfolders are the library's to empty."""
    if entry.name.startswith(".") or entry.name == "lost+found":
        return False
    return entry.is_dir() or entry.suffix.lower() in MEDIA_SUFFIXES
