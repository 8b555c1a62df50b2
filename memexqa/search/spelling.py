"""Makes the ways of writing one search the same: typos, accents, plurals, and a thing's name in another language."""

import re
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

from ingest import places
from memexqa.indexing.derived.snapshot import Snapshot
from memexqa.indexing.derived.terms import MODALITIES
from vqe.bank import Bank
from vqe.dictionary import COMMON, likeliest_spelling, usage_of
from vqe.models import Model
from vqe.vocabulary import Vocabulary
from vqe.words import STOP_WORDS, fold, stem, words

SAME_MEANING = 0.6  # the centred cosine from which a word is a translation of a concept's name; names stay below it
MOST_TYPOS = 4  # with more, it is no English
KNOWN_PLACE = 100_000  # inhabitants; a village may be named like any word
LONGEST_INITIALS = 3

_WORD = re.compile(r"\w(?:\w|[\u0300-\u036f]|['’](?=\w))*")


@dataclass(frozen=True)
class Spelled:
    text: str
    concept: int | None  # that the whole text names, in any language
    corrected: dict[str, str] = field(default_factory=dict)
    place: str | None = None  # the full name, if the whole text is its initials


def respell(model: Model, snapshot: Snapshot, text: str) -> Spelled:
    """Names, words that the library holds and real words of any language are never taken for typos."""
    vocabulary = model.bank().vocabulary
    if (concept := vocabulary.find(text)) is not None:
        return Spelled(text, concept)
    said = _WORD.findall(text)
    if len(said) == 1 and (place := _place(said[0])):
        return Spelled(text, None, place=place if len(said[0]) <= LONGEST_INITIALS else None)
    strange = {word: fold(word) for word in said if word.isalpha() and not _is_english(fold(word), vocabulary)}
    # Capitals mark names only among words without them.
    names = {word for word in said[1:] if not word.islower()} if any(map(str.islower, said)) else set()
    doubted = {word: folded for word, folded in strange.items() if word not in names and not _holds(snapshot, folded)}
    abroad = sum(bool(usage_of(folded).abroad) for folded in doubted.values())
    in_english = len(doubted) <= MOST_TYPOS and (len(said) == 1 or 2 * abroad < len(said) + (abroad == 1))
    meant = {word: _meant(model, word) for word in doubted} if in_english else {}
    corrected = {word: other for word, other in meant.items() if other}
    text = _WORD.sub(lambda found: corrected.get(found[0], found[0]), text)
    if strange.keys() <= corrected.keys():
        text = _singular(_WORD.sub(lambda found: _unaccented(found[0]), text), vocabulary)
    concept = vocabulary.find(text)
    if concept is None and len(said) == 1 and not corrected and usage_of(fold(said[0])).is_foreign:
        concept = _translated(model, text)
    return Spelled(text, concept, corrected)


def _place(word: str) -> str | None:
    """The well-known place that `word` names. "Agra" is not to be translated as the Taj Mahal."""
    usage = usage_of(fold(word))
    is_initials = len(word) <= LONGEST_INITIALS and (word.isupper() or not usage.listed)
    found = places.find(word) if is_initials or (usage.is_foreign and len(word) > LONGEST_INITIALS) else ()
    return next((place.name for place in found if place.population >= KNOWN_PLACE), None)


def _is_english(word: str, vocabulary: Vocabulary) -> bool:
    return stem(word) in vocabulary.stems or usage_of(word).is_english


def _holds(snapshot: Snapshot, word: str) -> bool:
    return any(snapshot.inverted.holders(modality, stem(word)) for modality in MODALITIES)


def _meant(model: Model, word: str) -> str | None:
    vocabulary, folded = model.bank().vocabulary, fold(word)
    if (other := likeliest_spelling(folded, vocabulary)) is None:
        return None
    concept = vocabulary.find(other)
    if not usage_of(folded).abroad:
        return other if word.islower() or concept is not None else None  # an opening capital may be a name's too
    # "Elefant" is German, and means what it looks like. Finnish "kissa" does not.
    return other if concept is not None and concept == _translated(model, word) else None


def _translated(model: Model, word: str) -> int | None:
    centre, lengths = _spread(bank := model.bank())
    vector = model.text_encoder().encode(word) - centre
    cosines = (bank.detectors @ vector - centre @ vector) / (lengths * np.linalg.norm(vector))
    return int(cosines.argmax()) if cosines.max() >= SAME_MEANING else None


@lru_cache(maxsize=2)
def _spread(bank: Bank) -> tuple[np.ndarray, np.ndarray]:
    """What all texts' vectors share, and each detector's distance from that."""
    centre = bank.detectors.mean(axis=0)
    return centre, np.linalg.norm(bank.detectors - centre, axis=1)


def _unaccented(word: str) -> str:
    return word if word.isascii() or fold(word) in STOP_WORDS or usage_of(fold(word)).is_foreign else fold(word)


def _singular(text: str, vocabulary: Vocabulary) -> str:
    """ "Red cars" are a red car. "Two cars", "red shorts" and "rapids" are not."""
    said = words(text)
    if not (0 < len(said) <= 2 and text.isascii() and text.lower().split() == said) or _is_counted(said[0]):
        return text
    *before, last = said
    for singular in (re.sub("ies$", "y", last), re.sub("es$", "", last), re.sub("s$", "", last)):
        if singular != last and stem(singular) == stem(last) and last not in vocabulary.numbers:
            usage = usage_of(singular)
            is_commoner = usage.is_english and usage_of(last).english < usage.english < COMMON
            if singular in vocabulary.numbers or is_commoner:
                return " ".join([*before, singular])
    return text


def _is_counted(word: str) -> bool:
    return bool(re.fullmatch(r"\d+|two|three|four|five|six|seven|eight|nine|ten|many|several|few|both|twin", word))
