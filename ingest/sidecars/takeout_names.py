"""Finds the Takeout sidecar of each media file, through cut, numbered and decorated names."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from os.path import splitext

from ingest.formats import MEDIA_SUFFIXES
from ingest.sidecars.matching import Offer, Rule, match
from ingest.sidecars.names import composed, fold, is_video, may_be_cut, split_number, unedited
from ingest.sidecars.record import Entry

_SUPPLEMENT = "supplemental-metadata"
# Takeout or the unpacking program writes these as "_" in some names and not in others.
_REPLACED = re.compile(r"""['&?;:*"<>|/\\%#]""")
_HALF_AN_EMOJI = re.compile("[_\ufffd\ud800-\udfff]+$")


def split_sidecar_name(name: str) -> tuple[str, str]:
    """Split "a.jpg.supplemen(1).json" into "a.jpg" and "(1)"."""
    body, number = split_number(name[: -len(".json")])
    subject, _, ending = body.rpartition(".")
    if not subject or not _SUPPLEMENT.startswith(ending.lower()):
        return body, number
    # The number has also been seen before the supplement.
    return (subject, number) if number else split_number(subject)


def find(media: Sequence[str], sidecars: Mapping[str, Entry]) -> dict[str, Entry]:
    """The entry for each media path that has one. An edited copy shares its original's."""
    offers = [_offer(path, entry) for path, entry in sorted(sidecars.items())]
    found = match(media, offers, _rules(offers))
    originals = {path: _original(path) for path in media if path not in found}
    originals = {path: original for path, original in originals.items() if original != path}
    # An edit may be saved in another format than its original.
    other_format = Rule(_stem_and_kind, lambda offer: _stem_and_kind(_numbered(_full_name(offer), offer.number)))
    shared = match(originals.values(), offers, [*_rules(offers), other_format])
    return found | {path: shared[original] for path, original in originals.items() if original in shared}


def _offer(path: str, entry: Entry) -> Offer:
    directory, name = os.path.split(path)
    body, number = split_number(name[: -len(".json")])
    if _loose(entry.name).startswith(_loose(body)):  # then even a final ".s" is the photo's own, and no supplement
        return Offer(directory, entry, body, number)
    return Offer(directory, entry, *split_sidecar_name(name))


def _rules(offers: list[Offer]) -> Iterator[Rule]:
    # The owner's own "a(1).jpg" has "a(1).jpg.json"; the second "a.jpg" has "a.jpg(1).json".
    yield Rule(composed, lambda offer: None if offer.number else composed(offer.name))
    yield Rule(composed, lambda offer: composed(_numbered(offer.name, offer.number)))
    yield Rule(_loose, lambda offer: _loose(_numbered(offer.name, offer.number)))
    yield Rule(_loose, lambda offer: _loose(_numbered(_full_name(offer), offer.number)))
    # Different names that were cut to the same letters are numbered in their sidecars alone.
    yield Rule(_loose, lambda offer: _loose(_full_name(offer)) if may_be_cut(offer.name) else None)
    # A photo uploaded without an extension is given one; its sidecar is not.
    yield Rule(lambda name: None if is_video(name) else _loose_stem(name), _bare_name)
    yield Rule(_loose_stem, _bare_name)
    for length in sorted({len(_beginning(offer)) for offer in offers if may_be_cut(offer.name)}, reverse=True):
        yield _same_beginning(length)


def _same_beginning(length: int) -> Rule:
    """For when the media file's name was cut too, or the sidecar does not record it in full."""

    def file_key(name: str) -> tuple[str, str] | None:
        stem, suffix = splitext(name)
        plain, number = split_number(stem)
        return (_loose(plain + suffix)[:length], number) if unedited(stem) == stem else None

    def fits(name: str, offer: Offer) -> bool:
        full = _full_name(offer)
        if full == offer.name:
            return True
        stem, suffix = splitext(_loose(name))
        full_stem, full_suffix = _split_media_suffix(_loose(full))
        return full_stem.startswith(split_number(stem)[0]) and full_suffix in (suffix, "")

    return Rule(file_key, lambda offer: (_beginning(offer), offer.number) if may_be_cut(offer.name) else None, fits)


def _beginning(offer: Offer) -> str:
    return _HALF_AN_EMOJI.sub("", _loose(offer.name))


def _full_name(offer: Offer) -> str:
    """The name in the sidecar's title, if the sidecar's own name is that name cut short or without its extension."""
    title = _loose(offer.entry.name)
    shortened = (
        title.startswith(_beginning(offer)) if may_be_cut(offer.name) else splitext(title)[0] == _loose(offer.name)
    )
    return offer.entry.name if shortened else offer.name


def _bare_name(offer: Offer) -> str | None:
    return None if _split_media_suffix(_full_name(offer))[1] else _loose(offer.name + offer.number)


def _numbered(name: str, number: str) -> str:
    stem, suffix = _split_media_suffix(name)
    return stem + number + suffix


def _split_media_suffix(name: str) -> tuple[str, str]:
    stem, suffix = splitext(name)
    return (stem, suffix) if suffix.lower() in MEDIA_SUFFIXES else (name, "")


def _original(path: str) -> str:
    directory, name = os.path.split(path)
    stem, suffix = splitext(name)
    return os.path.join(directory, unedited(stem) + suffix)


def _loose(name: str) -> str:
    return _REPLACED.sub("_", fold(name))


def _loose_stem(name: str) -> str:
    return splitext(_loose(name))[0]


def _stem_and_kind(name: str) -> tuple[str, bool]:
    return _loose_stem(name), is_video(name)
