"""Gives each media file its own sidecar, by rules tried from the strictest to the loosest."""

import os
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from typing import TypeVar

from ingest.sidecars.record import Entry

T = TypeVar("T")
K = TypeVar("K", bound=Hashable)


@dataclass(frozen=True, eq=False)
class Offer:
    """An entry in search of its media file."""

    directory: str
    entry: Entry
    name: str  # of the media file, as far as the sidecar gives it
    number: str = ""  # Takeout's "(1)"


@dataclass(frozen=True)
class Rule:
    """A file and an offer belong together if they have the same key. A key of None takes no part."""

    file_key: Callable[[str], Hashable]  # of the file's name
    offer_key: Callable[[Offer], Hashable]
    fits: Callable[[str, Offer], bool] = lambda name, offer: True


def match(media: Iterable[str], offers: list[Offer], rules: Iterable[Rule]) -> dict[str, Entry]:
    """The entry of each path that clearly has one. No entry goes to two files.

    Each rule looks in the file's own directory, then in the rest of the neighbourhood, and only at what earlier rules
    left over. Of several offers for one file the first wins, unless they lie in other directories and disagree.
    """
    found: dict[str, Entry] = {}
    waiting = {path: os.path.split(path) for path in media}
    for rule in rules:
        for nearby in (True, False):
            if not waiting or not offers:
                return found
            offered = grouped(offers, lambda offer: (nearby and offer.directory, rule.offer_key(offer)))  # noqa: B023
            claimants = defaultdict(list)
            for path, (directory, name) in waiting.items():
                key = (nearby and directory, rule.file_key(name))
                if key[1] is not None and key in offered and rule.fits(name, offered[key][0]):
                    claimants[key].append(path)
            taken: set[Offer] = set()
            for key, (path, *rivals) in claimants.items():
                first, *others = offered[key]
                if not rivals and all(o.directory == first.directory or o.entry == first.entry for o in others):
                    found[path] = first.entry
                    del waiting[path]
                    taken.update(offered[key])
            offers = [offer for offer in offers if offer not in taken]
    return found


def grouped(values: Iterable[T], key: Callable[[T], K]) -> dict[K, list[T]]:
    groups = defaultdict(list)
    for value in values:
        groups[key(value)].append(value)
    return dict(groups)
