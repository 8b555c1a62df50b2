"""The names that a library knows: its people, albums, folders and places."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Self

from memexqa.catalog.facts import ME
from memexqa.indexing.derived.columns import Label, Locality
from memexqa.indexing.derived.terms import is_telling
from memexqa.replies.answers import Fact
from vqe.words import STOP_WORDS, word_set, words

Key = tuple[str, ...]  # a name's folded words

_TITLES = word_set("aunt auntie uncle cousin mr mrs ms dr sir van von de da di la le del al bin jr baby little")
_place_words = lru_cache(maxsize=1 << 16)(words)  # the places are listed again after every change


@dataclass
class Names:
    people: dict[Key, list[str]] = field(default_factory=lambda: defaultdict(list))
    albums: dict[Key, list[str]] = field(default_factory=lambda: defaultdict(list))
    folders: dict[Key, list[str]] = field(default_factory=lambda: defaultdict(list))
    cities: dict[str | None, list[tuple[str, str | None]]] = field(default_factory=lambda: defaultdict(list))
    regions: set[tuple[str, str | None]] = field(default_factory=set)  # country code and region
    lessons: dict[Key, str] = field(default_factory=dict)  # by the stems of the name
    southern: bool = False  # whether most photos are from where summer is in January
    places: dict[str, str] = field(default_factory=dict)  # towns, regions and countries, by their folded names
    short_places: dict[str, str] = field(default_factory=dict)  # "sf", "vegas"
    facts: list[Fact] = field(default_factory=list)
    is_written: Callable[[str], bool] = lambda text: False  # whether some item's own words hold these

    def with_labels(self, new: Iterable[Label], gone: Iterable[Label]) -> Self:
        """A studio has tens of thousands of folders, so one more does not have them all read again."""
        names = type(self)(self.people.copy(), self.albums.copy(), self.folders.copy())
        for kind, name in gone:
            for known, key in names._entries(kind, name):
                if rest := [other for other in known.pop(key) if other != name]:
                    known[key] = rest
        for label in new:
            for known, key in names._entries(*label):
                known[key] = sorted([*known[key], label[1]])  # anew, since this one shares the list
        return names

    def with_places(self, places: Iterable[Locality]) -> Self:
        """Of two that share a short name, the later has it."""
        names = type(self)(self.people, self.albums, self.folders)
        for city, region, country, code in places:
            names.add_place(city, code or "", region, country)
        return names

    def add(self, kind: str, name: str) -> None:
        for known, key in self._entries(kind, name):
            known[key].append(name)

    def _entries(self, kind: str, name: str) -> list[tuple[dict[Key, list[str]], Key]]:
        key = tuple(words(name))
        if kind == "person":
            # "Tom" and "Becker" both mean Tom Becker, and every other Tom or Becker too.
            parts = [(word,) for word in key if len(word) > 1 and word not in _TITLES and word not in STOP_WORDS]
            return [(self.people, short) for short in dict.fromkeys([key, *parts])]
        if kind == "album":
            return [(self.albums, key)]
        return [(self.folders, key)] if is_telling(name) else []

    def add_place(self, city: str | None, code: str, region: str | None, country: str | None) -> None:
        self.cities[city].append((code, region))
        self.regions.add((code, region))
        self.places |= {" ".join(_place_words(name)): name for name in (region, country, city) if name}
        if city and len(said := _place_words(city)) > 1:
            self.short_places |= dict.fromkeys(["".join(word[0] for word in said), said[-1]], city)

    @property
    def me(self) -> str | None:
        return next((fact.name for fact in self.facts if fact.relation == ME), None)

    def has_photos_in(self, codes: tuple[str, ...], region: str | None, city: str | None) -> bool:
        places = self.cities.get(city, []) if city else self.regions
        return any(code in codes and region in (None, its_region) for code, its_region in places)
