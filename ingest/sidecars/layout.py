"""Recognises the folders of an export by their names, across the archives that it was split into."""

import os
import re

from ingest.sidecars.names import fold

_GOOGLE_PHOTOS = re.compile(r"google[\s_-]*(?:[fp]h?ot\w*|zdjęcia|kuvat|фото|φωτογραφίες|フォト|포토|相簿|相册)")
_ICLOUD_FOLDERS = frozenset({"photos", "albums", "memories", "recently deleted"})

_PART = "part|parte|partie|teil|deel"
# A final number counts parts only after a word for an archive, or when padded as in "-001": "user2" is a person.
_COUNTS_PARTS = re.compile(rf"takeout|icloud|(?<![a-z])(?:{_PART}|zip|archive|export|download)(?![a-z])|(?<!\d)0\d\d$")
_PART_NUMBER = re.compile(rf"(?:[ _-]*(?:(?:{_PART})[ _-]*)?\(?(?<!\d)\d{{1,3}}\)?){{1,2}}(?:\.zip|\.tgz)?$")
_PART_OF_TOTAL = re.compile(r"(?<!\d)\d{1,3}(?=[ _-]*(?:of|von|de|sur|di|van|av|af|z|из)[ _-]*\d)")
# The archives of one Takeout carry the time of the request, which may differ in its seconds.
_REQUEST_SECONDS = re.compile(r"(?<=\d{8}t\d{4})\d\dz")


def neighbourhood(directory: str) -> str:
    """A key shared by all the folders whose sidecars may speak of each other's media."""
    key = takeout_folder(directory) or _icloud_export(directory) or directory
    return key.encode(errors="backslashreplace").decode()


def takeout_folder(directory: str) -> str | None:
    """A key for this folder of a Takeout that is the same in all its parts, or None outside a Takeout."""
    lowered = directory.lower()
    if "takeout" not in lowered and "google" not in lowered:
        return None
    folders = directory.split(os.sep)
    names = [fold(folder) for folder in folders]
    starts = [at for at, name in enumerate(names[:-1]) if _GOOGLE_PHOTOS.fullmatch(name)]
    starts = starts or [at + 1 for at, name in enumerate(names) if name.startswith("takeout")]
    if not starts:
        return None
    return "takeout:" + os.sep.join([*_above_parts(folders[: starts[-1]]), "", *names[starts[-1] :]])


def _icloud_export(directory: str) -> str | None:
    folders = directory.split(os.sep)
    for at, name in enumerate(map(str.lower, folders)):
        if "icloud" in name and _without_part(name) != fold(name):
            return "icloud:" + os.sep.join([*_above_parts(folders[:at]), _without_part(name)])
    if folders[-1].lower() in _ICLOUD_FOLDERS:
        return "icloud:" + os.sep.join(_above_parts(folders[:-1]))
    return None


def _above_parts(folders: list[str]) -> list[str]:
    """`folders` without what tells one part of an export from the next."""
    for end in range(len(folders), 0, -1):
        name = _without_part(folders[end - 1])
        if name not in ("", "takeout"):
            return [*folders[: end - 1], name]
    return []


def _without_part(folder: str) -> str:
    name = fold(folder)
    if len(name) <= 3 and name.isdecimal():
        return ""
    if not _COUNTS_PARTS.search(name):
        return name
    # The total stays, since it tells two exports apart.
    name, found = _PART_OF_TOTAL.subn("", name, count=1)
    return name if found else _REQUEST_SECONDS.sub("", _PART_NUMBER.sub("", name))
