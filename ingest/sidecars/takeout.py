"""Reads the JSON of a Google Takeout: one file for each photo, and one for each album."""

import json
import os
import re
from typing import Any

from ingest.dates import epoch_stamp
from ingest.formats import MEDIA_SUFFIXES
from ingest.record import Album, Claims, Position, Stamp, Unreadable, valid_position
from ingest.sidecars.layout import takeout_folder
from ingest.sidecars.names import fold, text
from ingest.sidecars.record import Entry, Sidecar
from ingest.sidecars.takeout_names import split_sidecar_name

_PHOTO_KEYS = {"creationTime", "imageViews", "geoData", "geoDataExif", "googlePhotosOrigin", "trashed", "favorited"}
_ALBUM_KEYS = {"title", "description", "access", "date", "location", "geoData", "enrichments", "sharedAlbumComments"}
_ALBUM_FILES = ("metada", "métadonnées", "метаданные")
_YEAR_FOLDER = re.compile(
    r"(?:photos|fotos?|foto's|foton|bilder|billeder|zdjęcia|fotky|фото) "
    r"(?:from|von|aus|de|del|dal|uit|van|från|fra|z|z roku|за) \d{4}(?: г\.?)?|\d{4} ?年の写真"
)


def named_as_sidecar(path: str) -> bool:
    """Whether its name shows a JSON file to be a sidecar: a photo's, or an album's inside a Takeout."""
    folder, name = os.path.split(path)
    return _named_after_media(path) or bool(fold(name).startswith(_ALBUM_FILES) and takeout_folder(folder))


def parse(path: str, content: bytes) -> Sidecar | None:
    try:
        about = json.loads(content, strict=False)
    except RecursionError:
        raise Unreadable("This sidecar's JSON is nested hundreds of levels deep, which no export is.") from None
    except ValueError as error:
        raise Unreadable(f"This sidecar is not valid JSON ({error}). Unpack it from the export again.") from None
    if not isinstance(about, dict):
        return None
    if "photoTakenTime" in about:
        return _photo(about)
    if _named_after_media(path):
        return _photo(about) if _PHOTO_KEYS & about.keys() else None
    album = about.get("albumData", about)
    if not isinstance(_field(album, "title"), str):
        return None
    # Many programs write JSON with a title. Outside a Takeout's folders it must also have an album's shape.
    folder = os.path.dirname(path)
    shaped = album is not about or album.keys() <= _ALBUM_KEYS or _field(album, "date", "timestamp") is not None
    if not (shaped or takeout_folder(folder)) or _YEAR_FOLDER.fullmatch(fold(os.path.basename(folder))):
        return None
    return Sidecar("takeout_album", album=_album(album))


def _named_after_media(path: str) -> bool:
    subject, _ = split_sidecar_name(os.path.basename(path))
    return os.path.splitext(subject)[1].lower() in MEDIA_SUFFIXES


def _photo(about: dict[str, Any]) -> Sidecar:
    stamp = _taken(about)
    claims = Claims(
        stamps=(stamp,) if stamp else (),
        position=_position(about.get("geoData")),
        description=text(about.get("description")),
        people=tuple(_texts(_items(about, "people"), "name")),
        favourite=about.get("favorited") is True,
    )
    left_out = about.get("trashed") is True or about.get("inLockedFolder") is True
    entry = Entry(text(about.get("title")) or "", claims, _position(about.get("geoDataExif")), left_out)
    return Sidecar("takeout", (entry,))


def _album(about: dict[str, Any]) -> Album | None:
    title = text(about["title"])
    if not title:
        return None
    # Enrichments are the paragraphs and places that the owner put between an album's photos.
    extras = _items(about, "enrichments")
    words = _texts([about], "description") + _texts(extras, "narrativeEnrichment", "text")
    spots = [spot for extra in extras for spot in _items(extra, "locationEnrichment", "location")]
    places = _texts([about], "location") + _texts(spots, "name")
    return Album(title, "\n".join(words) or None, ", ".join(dict.fromkeys(places)) or None)


def _taken(about: dict[str, Any]) -> Stamp | None:
    try:
        return epoch_stamp("takeout", float(_field(about, "photoTakenTime", "timestamp")))
    except (TypeError, ValueError, OverflowError):
        return None


def _position(geo: object) -> Position | None:
    try:
        return valid_position(float(_field(geo, "latitude")), float(_field(geo, "longitude")))
    except (TypeError, ValueError, OverflowError):
        return None


def _field(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _items(value: object, *keys: str) -> list[Any]:
    items = _field(value, *keys)
    return items if isinstance(items, list) else []


def _texts(values: list[Any], *keys: str) -> list[str]:
    return list(dict.fromkeys(found for value in values if (found := text(_field(value, *keys)))))
