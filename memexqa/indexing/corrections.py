"""What the owner puts right. It outranks the files, and is kept by item, so it survives moves and re-indexing."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from datetime import date, datetime
from typing import Any

from sqlalchemy import Connection, delete, insert

from ingest import places
from ingest.dates import is_possible_year
from ingest.record import Place, Position
from memexqa.catalog import identity
from memexqa.catalog.listing import find_listings
from memexqa.catalog.schema import homes
from memexqa.errors import BadInput, NotFound
from memexqa.indexing.assembly import assemble

LONGEST_CAPTION = 10_000
_POSITION = re.compile(r"\s*([-+]?\d+(?:\.\d+)?)\s*[,;\s]\s*([-+]?\d+(?:\.\d+)?)\s*")


def correct(connection: Connection, uid: str, fields: Mapping[str, Any]) -> int:
    return correct_many(connection, [uid], fields)[0]


def correct_many(connection: Connection, uids: Sequence[str], fields: Mapping[str, Any]) -> list[int]:
    """Returns the items' row ids. A value of None withdraws that field's correction."""
    readers = {"taken_at": _moment, "place": _place, "description": _caption, "hidden": _flag}
    if unknown := fields.keys() - readers.keys():
        raise BadInput(f"{min(unknown)!r} cannot be corrected; {', '.join(readers)} can.")
    found = find_listings(connection, uids)
    values = {field: None if value is None else readers[field](value) for field, value in fields.items()}
    for listing in found:
        for field, value in values.items():
            identity.write_correction(connection, listing.item_id, field, value)
    assemble(connection, [listing.hash for listing in found])
    return [listing.item_id for listing in find_listings(connection, uids)]


def set_home(connection: Connection, city: str | None, since: date | None) -> None:
    """From `since` until the next home that the owner gave. No city withdraws the home of that date."""
    withdrawn = connection.execute(delete(homes).where(homes.c.since == (since or date.min))).rowcount
    if city is None:
        if not withdrawn:
            raise NotFound(f"No home was set {f'from {since}' if since else 'without a date'}.")
        return
    (latitude, longitude), place = _locate(city)
    if place is None:
        raise BadInput(f"There is no land at {city}.")
    named = {"city": place.city or place.region or place.country, "country": place.country}
    connection.execute(insert(homes).values(since=since or date.min, latitude=latitude, longitude=longitude, **named))


def _moment(value: object) -> str:
    """A day alone is taken at noon."""
    text = str(value).strip()
    try:
        moment = datetime.fromisoformat(f"{text}T12:00" if len(text) <= len("2023-10-06") else text)
    except ValueError:
        raise BadInput(f"{text[:40]!r} is not a date. Write one like 2023-10-06 or 2023-10-06T14:30.") from None
    if not is_possible_year(moment.year):
        raise BadInput(f"No photo was taken in the year {moment.year}.")
    return moment.replace(microsecond=0).isoformat()


def _place(value: object) -> dict[str, Any]:
    (latitude, longitude), place = _locate(str(value))
    return {"latitude": latitude, "longitude": longitude, "named": place and asdict(place)}


def _locate(text: str) -> tuple[Position, Place | None]:
    if numbers := _POSITION.fullmatch(text):
        position = float(numbers[1]), float(numbers[2])
        if abs(position[0]) > 90 or abs(position[1]) > 180:
            raise BadInput(
                f"{text!r} is off the globe: give the latitude (-90 to 90), then the longitude (-180 to 180)."
            )
        return position, places.place_at(position)
    for town in places.find(text[:200]):
        if town.position and town.country:
            return town.position, Place(town.name, town.region, town.country, town.country_codes[0])
    raise BadInput(f"No city is called {text[:80]!r}. Give one like 'Kyoto' or 'Paris, Texas', or '35.01, 135.77'.")


def _caption(value: object) -> str:
    if not isinstance(value, str) or len(value) > LONGEST_CAPTION or re.search("[\0\ud800-\udfff]", value):
        raise BadInput(f"A caption is valid text of at most {LONGEST_CAPTION:,} characters.")
    return value.strip()


def _flag(value: object) -> bool:
    if not isinstance(value, bool):
        raise BadInput("hidden is true or false.")
    return value
