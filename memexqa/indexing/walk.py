"""Lists one directory: what a scan needs from the disk."""

import hashlib
import marshal
import os
from dataclasses import dataclass, field
from stat import S_ISREG

from ingest.formats import MEDIA_SUFFIXES
from ingest.sidecars import SIDECAR_SUFFIXES
from memexqa.catalog.store import MARKER
from memexqa.indexing.exclusions import is_left_out

SUFFIXES = MEDIA_SUFFIXES | SIDECAR_SUFFIXES

# Size, modification time and change time. The last gives away an editor that restores the modification time.
Version = tuple[int, int, int]
_LARGEST = (1 << 63) - 1


@dataclass
class Listing:
    device: int
    files: dict[str, Version] = field(default_factory=dict)
    folders: list[os.DirEntry[str]] = field(default_factory=list)
    unreachable: dict[str, OSError] = field(default_factory=dict)  # entries that are there and cannot be followed
    empty: bool = True  # of everything but hidden files and system folders

    def signature(self) -> int:
        digest = hashlib.sha256(marshal.dumps((self.files, list(self.unreachable)), 2)).digest()
        return int.from_bytes(digest[:8], signed=True)


def version_of(path: str) -> Version:
    stat = os.stat(path)
    return storable((stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns))


def storable(version: Version) -> Version:
    """SQL's integers reach from 1678 to 2262 in nanoseconds, and the zero of Windows' clock lies in 1601."""
    size, modified_ns, changed_ns = (max(-_LARGEST, min(number, _LARGEST)) for number in version)
    return size, modified_ns, changed_ns


def suffix_of(name: str) -> str:
    return name[name.rfind(".") :].lower()


def list_directory(path: str) -> Listing:
    """A rescan spends nearly all its time in this loop, which is why it calls so little."""
    listing = Listing(os.stat(path + "/.").st_dev)  # fails, too, if the folder can be listed but not entered
    files, others = listing.files, False
    with os.scandir(path) as entries:
        for entry in entries:
            name = entry.name
            if name[0] == ".":
                if name == MARKER:
                    return Listing(listing.device, empty=False)
                continue
            try:
                if entry.is_dir():
                    if not is_left_out(name):
                        listing.folders.append(entry)
                elif name[name.rfind(".") :].lower() in SUFFIXES:
                    stat = entry.stat()
                    if S_ISREG(stat.st_mode):
                        files[name] = (stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns)
                else:
                    others = True
                    if entry.is_symlink():
                        entry.stat()
            except OSError as error:
                if entry.is_symlink() or not isinstance(error, FileNotFoundError):
                    listing.unreachable[name] = error
    listing.empty = not (files or listing.folders or listing.unreachable or others)
    return listing
