"""Lists directories, for an owner who chooses a folder without a terminal."""

import os
from collections.abc import Iterable
from pathlib import Path

import platformdirs
import psutil

from ingest.formats import MEDIA_SUFFIXES
from memexqa.catalog.columns import lies_in
from memexqa.errors import BadInput
from memexqa.indexing.exclusions import is_left_out
from memexqa.indexing.folders import StrPath, real
from memexqa.replies.browsing import Directories, Directory


def list_directory(name: StrPath, added: Iterable[str]) -> Directories:
    """What a scan would pass over is left out here too."""
    path, inside, media = real(name), [], 0
    try:
        with os.scandir(path) as entries:
            for entry in entries:
                if is_left_out(entry.name):
                    continue
                if os.path.isdir(entry):
                    inside.append(Directory(entry.name, entry.path))
                else:
                    media += os.path.splitext(entry.name)[1].lower() in MEDIA_SUFFIXES
    except OSError as error:
        raise BadInput(f"Cannot open {name}: {error.strerror}.") from error
    parent = os.path.dirname(path)
    inside.sort(key=lambda directory: directory.name.casefold())
    is_added = any(lies_in(path, root) for root in added)
    return Directories(path, None if parent == path else parent, inside, media, is_added, _shortcuts())


def _shortcuts() -> list[Directory]:
    """The user's own folders, and the drives."""
    own = {"Home": str(Path.home()), "Pictures": platformdirs.user_pictures_dir()}
    drives = (partition.mountpoint for partition in psutil.disk_partitions())
    named = [*own.items(), *((os.path.basename(drive) or drive, drive) for drive in drives if _is_for_files(drive))]
    return [Directory(name, path) for name, path in named if os.path.isdir(path)]


def _is_for_files(drive: str) -> bool:
    """Unix mounts much else besides."""
    return os.name == "nt" or drive.startswith(("/Volumes/", "/media/", "/run/media/", "/mnt/"))
