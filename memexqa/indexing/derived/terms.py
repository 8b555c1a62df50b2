"""The terms that an item is found by, in each modality of the inverted index."""

import hashlib
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache

from sqlalchemy import Row

from ingest.record import Passage
from vqe.words import fold, stemmed, stems, words

TEXT_MODALITIES = ("caption", "tag", "album", "folder")
TEXT_COLUMNS = ("title", "description", "tags", "albums", "folders")  # of a listing
RECORDED_MODALITIES = ("speech", "sound", "print")
MODALITIES = ("visual", "person", *TEXT_MODALITIES, *RECORDED_MODALITIES, "letters")

_LOOKALIKES = str.maketrans("015i", "olsl")

# Folders that devices and programs name, which say nothing of what the photos in them show.
_GENERIC_FOLDER = re.compile(
    r"(?:(?:my|all|new|saved|icloud|google|from|part|of|camera|roll|photos?|fotos?|pictures?|pics|images?|videos?|"
    r"media|dcim|downloads?|desktop|documents|uploads?|imports?|exports?|backups?|takeout|phone|iphone|android|"
    r"library|folder|albums?|originals?|drive|\d{3}[a-z_]{5}|\d+(?:t\d+z)?)(?:[\W_]+|$))*"
)


@lru_cache(maxsize=1 << 12)
def is_telling(folder_name: str) -> bool:
    return not _GENERIC_FOLDER.fullmatch(fold(folder_name))


def texts_of(listing: Row) -> dict[str, list[str]]:
    albums = (text for album in listing.albums for text in (album.title, album.description, album.location))
    return {
        "caption": list(filter(None, (listing.title, listing.description))),
        "tag": listing.tags,
        "album": list(filter(None, albums)),
        "folder": list(filter(is_telling, listing.folders)),
    }


def terms_of(
    listing: Row, concepts: Mapping[str, float], passages: Sequence[Passage]
) -> dict[str, Mapping[str, float]]:
    """By modality, each term's frequency; for a concept that is its score. A modality with none may be left out."""
    written = {name: _counted(" ".join(texts)) for name, texts in texts_of(listing).items() if texts}
    recorded = _recorded(passages) if passages else {}
    return {"visual": concepts, "person": dict.fromkeys(listing.people, 1), **written, **recorded}


def letters_of(text: str) -> str:
    """Without what a text reader gets wrong most: spaces, punctuation, and which of two like signs it is."""
    return "".join(words(text)).translate(_LOOKALIKES)


def letter_terms(letters: str) -> set[str]:
    return {letters[at : at + 3] for at in range(len(letters) - 2)}


@lru_cache(maxsize=256)
def _counted(text: str) -> Mapping[str, float]:
    """Neighbouring items mostly share their albums, folders and tags."""
    return Counter(stems(text))


def _recorded(passages: Sequence[Passage]) -> dict[str, Mapping[str, float]]:
    spoken, printed = (" ".join(p.text for p in passages if p.modality == kind) for kind in ("speech", "print"))
    return {
        "speech": Counter(stemmed(spoken)),
        "sound": {p.text: p.score for p in sorted(passages, key=lambda p: p.score) if p.modality == "sound"},
        "print": Counter(stemmed(printed)),
        "letters": dict.fromkeys(letter_terms(letters_of(printed)), 1),
    }


@lru_cache(maxsize=1 << 16)
def term_key(modality: str, term: str) -> int:
    """Terms are kept as sorted 64-bit hashes, which need no loading."""
    return int.from_bytes(hashlib.blake2b(f"{modality}:{term}".encode(), digest_size=8).digest(), signed=True)
