"""Works out what the sidecars of one neighbourhood say of each media file in it."""

import itertools
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from os.path import basename, dirname, splitext

from ingest.record import Album, Claims, Outside
from ingest.sidecars import takeout_names
from ingest.sidecars.layout import takeout_folder
from ingest.sidecars.matching import Offer, Rule, grouped, match
from ingest.sidecars.names import composed, fold, is_video
from ingest.sidecars.record import Entry, Sidecar

# Anyone may call a folder "Trash", so these count only in a Takeout, and only without an album file.
_TAKEOUT_BIN = re.compile(
    "trash|bin|papierkorb|corbeille|papelera|cestino|prullenbak|lixeira|lixo|kosz|koš|papperskorg|papirkurv|"
    "roskakori|корзина|кошик|ゴミ箱|휴지통|回收站|垃圾桶"
)
_SAME_NAME = [
    Rule(composed, lambda offer: composed(offer.name)),
    Rule(fold, lambda offer: fold(offer.name)),
]
_NOTHING = Outside()
_NO_ENTRY = Entry()


def attach(media: Sequence[str], sidecars: Mapping[str, Sidecar]) -> dict[str, Outside]:
    """What is said of each of `media`, leaving out those of which nothing is. All are of one `neighbourhood`."""
    kinds: dict[str, dict[str, Sidecar]] = defaultdict(dict)
    for path, sidecar in sorted(sidecars.items()):
        kinds[sidecar.kind][path] = sidecar

    xmp = _xmp(media, kinds["xmp"])
    exported = _icloud_details(media, kinds["icloud_details"])
    exported |= takeout_names.find(media, {path: sidecar.entries[0] for path, sidecar in kinds["takeout"].items()})
    folder_albums = _takeout_albums({dirname(path) for path in media}, kinds["takeout_album"])
    listed_albums = _icloud_albums(media, kinds["icloud_album"])
    favourites = _only_one_listed(listed_albums, "favorites", "favourites")
    left_out = {path for path, entry in exported.items() if entry.left_out}
    left_out |= _only_one_listed(listed_albums, "hidden", "recently deleted")
    left_out |= _clips_of(left_out, [path for path in media if path not in exported])
    bins = set() if kinds["takeout_album"] else {folder for folder in folder_albums if _is_bin(folder)}

    said = {}
    for path in media:
        folder, entry = dirname(path), exported.get(path, _NO_ENTRY)
        claims = replace(entry.claims or Claims(), favourite=True) if path in favourites else entry.claims
        albums = (*folder_albums[folder], *listed_albums.get(path, ()))
        outside = Outside(xmp.get(path), claims, entry.fallback_position, albums, path in left_out or folder in bins)
        if outside != _NOTHING:
            said[path] = outside
    return said


def _xmp(media: Sequence[str], sidecars: Mapping[str, Sidecar]) -> dict[str, Claims | None]:
    """a.jpg.xmp is for a.jpg alone; a.xmp is for every picture of that stem, or failing that for every video."""
    found: dict[str, Claims | None] = {}
    free = {splitext(path)[0]: sidecar.entries[0].claims for path, sidecar in sidecars.items()}
    for whole_name, spell in itertools.product((True, False), (composed, fold)):
        if not free:
            break
        subjects = {path: path if whole_name else splitext(path)[0] for path in media}
        files = grouped(media, lambda path: spell(subjects[path]))  # noqa: B023
        for spelling, (subject, *rivals) in grouped(free, spell).items():
            paths = files.get(spelling, [])
            if rivals or len({composed(subjects[path]) for path in paths}) != 1:
                continue
            claims = free.pop(subject)
            for path in [path for path in paths if not is_video(path)] or paths:
                found.setdefault(path, claims)
    return found


def _takeout_albums(folders: set[str], sidecars: Mapping[str, Sidecar]) -> dict[str, tuple[Album, ...]]:
    """Each folder's albums: by its own album files, or by those of the same folder in another part."""
    files = grouped(sidecars, dirname)
    albums = {}
    for folder in folders:
        paths = files.get(folder) or (sidecars if takeout_folder(folder) else ())
        albums[folder] = tuple(dict.fromkeys(album for path in paths if (album := sidecars[path].album)))
    return albums


def _is_bin(folder: str) -> bool:
    return bool(_TAKEOUT_BIN.fullmatch(fold(basename(folder))) and takeout_folder(folder))


def _icloud_details(media: Sequence[str], sidecars: Mapping[str, Sidecar]) -> dict[str, Entry]:
    offers = []
    for folder, paths in grouped(sidecars, dirname).items():
        rows = [entry for path in paths for entry in sidecars[path].entries]
        for name, entries in grouped(rows, lambda entry: entry.name).items():
            # A deleted namesake lies in another folder. Between two others there is no telling which is meant.
            entry, *rivals = {entry for entry in entries if not entry.left_out} or set(entries)
            offers.append(Offer(folder, Entry(name, left_out=entry.left_out) if rivals else entry, name))
    return match(media, offers, _SAME_NAME)


def _icloud_albums(media: Sequence[str], sidecars: Mapping[str, Sidecar]) -> dict[str, list[Album]]:
    if not sidecars:
        return {}
    exactly = grouped(media, lambda path: composed(basename(path)))
    loosely = grouped(media, lambda path: fold(basename(path)))
    albums: dict[str, dict[Album, None]] = defaultdict(dict)
    for sidecar in sidecars.values():
        for name in {entry.name for entry in sidecar.entries}:
            for path in exactly.get(name) or loosely.get(fold(name), []):
                if sidecar.album:
                    albums[path][sidecar.album] = None
    return {path: list(listed) for path, listed in albums.items()}


def _only_one_listed(albums: Mapping[str, list[Album]], *titles: str) -> set[str]:
    """The files in iCloud's own albums of these titles, except those whose name could mean another file."""
    listed = (path for path in albums if any(fold(album.title) in titles for album in albums[path]))
    return {paths[0] for paths in grouped(listed, basename).values() if len(paths) == 1}


def _clips_of(stills: set[str], unspoken: list[str]) -> set[str]:
    """The videos named like one of `stills`: exports write nothing for the clip of a Live Photo.

    A clip takes no date or words from its still here. A name alone cannot show that they are one shot, and if
    they prove to be, their item has the still's sidecar anyway.
    """
    stems = {_stem(path) for path in stills if not is_video(path)}
    return {path for path in unspoken if is_video(path) and _stem(path) in stems} if stems else set()


def _stem(path: str) -> str:
    return fold(splitext(basename(path))[0])
