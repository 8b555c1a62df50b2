"""The names that a library knows: its people, albums, folders and places."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Self

from sqlalchemy import Connection, func, select

from memexqa.catalog.listing import VISIBLE
from memexqa.catalog.schema import labels, listings
from memexqa.indexing.derived.terms import is_telling
from vqe.words import STOP_WORDS, word_set, words

Key = tuple[str, ...]  # a name's folded words

_TITLES = word_set("aunt auntie uncle cousin mr mrs ms dr sir van von de da di la le del al bin jr baby little")


@dataclass
class Names:
    people: dict[Key, list[str]] = field(default_factory=lambda: defaultdict(list))
    albums: dict[Key, list[str]] = field(default_factory=lambda: defaultdict(list))
    folders: dict[Key, list[str]] = field(default_factory=lambda: defaultdict(list))
    cities: dict[str, list[tuple[str, str | None]]] = field(default_factory=lambda: defaultdict(list))
    regions: set[tuple[str, str | None]] = field(default_factory=set)  # country code and region
    lessons: dict[Key, str] = field(default_factory=dict)  # by the stems of the name
    southern: bool = False  # whether most photos are from where summer is in January

    @classmethod
    def read(cls, connection: Connection) -> Self:
        names, hidden = cls(), select(listings.c.item_id).where(listings.c.hidden.is_(True))
        for label in connection.execute(
            select(*labels.c["field", "name"]).where(labels.c.item_id.not_in(hidden)).distinct()
        ):
            names.add(label.field, label.name)
        town = listings.c["city", "country_code", "region"]
        south = 0
        located = select(*town, func.count(), func.avg(listings.c.latitude)).where(VISIBLE, town[1].is_not(None))
        for city, code, region, count, latitude in map(tuple, connection.execute(located.group_by(*town))):
            names.cities[city].append((code, region))
            names.regions.add((code, region))
            south += count if latitude < 0 else -count
        names.southern = south > 0
        return names

    def add(self, kind: str, name: str) -> None:
        key = tuple(words(name))
        if kind == "person":
            # "Tom" and "Becker" both mean Tom Becker, and every other Tom or Becker too.
            parts = [(word,) for word in key if len(word) > 1 and word not in _TITLES | STOP_WORDS]
            for short in dict.fromkeys([key, *parts]):
                self.people[short].append(name)
        elif kind == "album":
            self.albums[key].append(name)
        elif is_telling(name):
            self.folders[key].append(name)

    def has_photos_in(self, codes: tuple[str, ...], region: str | None, city: str | None) -> bool:
        places = self.cities.get(city, []) if city else self.regions
        return any(code in codes and region in (None, its_region) for code, its_region in places)
