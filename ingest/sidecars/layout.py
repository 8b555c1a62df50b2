"""Recognises the folders of an export by their names, across the archives that it was split into."""

import os
import re

from ingest.sidecars.names import fold

_GOOGLE_PHOTOS = re.compile(r"google[\s_-]*(?:[fp]h?ot\w*|zdjęcia|kuvat|фото|φωτογραφίες|フォト|포토|相簿|相册)")
_ICLOUD_FOLDERS = frozenset({"photos", "albums", "memories", "recently deleted"})

_PART = "part|parte|partie|teil|deel"
# A final number counts parts only after a word for an archive, or when padded as in "-001": "user2" is a person.
_COUNTS_PARTS = re.compile(rf"takeout|icloud|(?<![a-z])(?:{_PART}|zip|archive|export|download)(?![a-z])|[_-]0\d\d$")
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
    if not starts and names[-1] not in _ICLOUD_FOLDERS:
        # The folder for Google Photos is named in some other language, or the owner moved its content up.
        starts = [at + 1 for at, name in enumerate(names[:-1]) if name.startswith("takeout") and at >= len(names) - 3]
    if not starts:
        return None
    above = _above_parts(folders[: starts[-1]])
    if above and len(above[-1]) <= 3 and above[-1].isdecimal():  # archives unpacked into "1", "2" and so on
        above = _above_parts(above[:-1])
    return "takeout:" + os.sep.join([*above, "", *names[starts[-1] :]])


def _icloud_export(directory: str) -> str | None:
    folders = directory.split(os.sep)
    standard = folders[-1].lower() in _ICLOUD_FOLDERS
    for at, name in enumerate(map(str.lower, folders)):
        if "icloud" in name and (_without_part(name) != fold(name) or (standard and at == len(folders) - 2)):
            return "icloud:" + os.sep.join([*_above_parts(folders[:at]), _without_part(name)])
    return "icloud:" + os.sep.join(_above_parts(folders[:-1])) if standard else None


def _above_parts(folders: list[str]) -> list[str]:
    """`folders` without what tells one part of an export from the next."""
    for end in range(len(folders), 0, -1):
        name = _without_part(folders[end - 1])
        if name not in ("", "takeout"):
            return [*folders[: end - 1], name]
    return []


def _without_part(folder: str) -> str:
    name = fold(folder)
    if not _COUNTS_PARTS.search(name):
        return name
    # The total stays, since it tells two exports apart.
    name, found = _PART_OF_TOTAL.subn("", name, count=1)
    return name if found else _REQUEST_SECONDS.sub("", _PART_NUMBER.sub("", name))
