"""Finds what is said, heard or printed in items."""

from collections.abc import Iterable

import numpy as np
from sqlalchemy import Connection

from ingest.audio.vocabulary import find_sound
from memexqa.catalog.passages import read_passages
from memexqa.indexing.derived.snapshot import Snapshot
from memexqa.indexing.derived.terms import MODALITIES, RECORDED_MODALITIES, letter_terms, letters_of
from memexqa.search.matches import Matches
from memexqa.search.plan import Content
from memexqa.search.quoting import ROUGH_LETTERS, Span, printed_spans, spoken_spans
from memexqa.search.recorded_wording import is_document
from vqe.calibration import SURE, logit
from vqe.vocabulary import read_vocabulary
from vqe.words import STOP_WORDS, stemmed, stems, words

MOST_CHECKED = 2000  # items whose passages are read; the others are judged by their postings alone
ALL_TERMS = 0.4  # the probability for an item that holds all of a text's terms, and is not checked
# How far each counts for plain words. A sign that says "dog", or talk of one, is a hint that there was a dog.
PLAIN_PHRASE, PLAIN_THING = 0.97, 0.35


def match_recorded(connection: Connection, snapshot: Snapshot, node: Content, within: np.ndarray) -> Matches:
    probability = _best(recorded_spans(connection, snapshot, node.modality, node.text, within), len(within))
    if node.scores:
        within = within & (probability >= node.scores[0]) & (probability <= node.scores[1])
    shown = within.astype(np.float32) if node.scores else probability
    return Matches(within, shown, node.weight * logit(probability))


def recorded_evidence(
    connection: Connection, snapshot: Snapshot, text: str, within: np.ndarray
) -> dict[str, np.ndarray]:
    """By modality, the probability that each item is what plain `text` asks for. Modalities with none are left out."""
    found = plain_spans(connection, snapshot, text, within)
    return {modality: _best(spans, len(within)) for modality, spans in found.items() if spans}


def plain_spans(
    connection: Connection, snapshot: Snapshot, text: str, within: np.ndarray
) -> dict[str, dict[int, list[Span]]]:
    found = {}
    for modality in RECORDED_MODALITIES:
        said = _without_document(text) if modality == "print" else text
        is_thing = said == text and read_vocabulary().find(text) is not None
        trust = PLAIN_THING if is_thing or not stems(said) else PLAIN_PHRASE
        spans = recorded_spans(connection, snapshot, modality, said, within, exact=is_thing or modality == "sound")
        found[modality] = {n: [s._replace(score=s.score * trust) for s in some] for n, some in spans.items()}
    return found


def recorded_spans(
    connection: Connection, snapshot: Snapshot, modality: str, text: str, within: np.ndarray, exact: bool = False
) -> dict[int, list[Span]]:
    """By item, where `text` is. Unless it must be `exact`, a few letters or words may have been misread."""
    if not snapshot.total_lengths[MODALITIES.index(modality)]:
        return {}
    if modality == "sound":
        names = find_sound(text, loosely=not exact)
        ids, _ = _holders(snapshot, modality, names, 0, within)
        return {
            item: spans
            for item, heard in read_passages(connection, ids.tolist(), modality).items()
            if (spans := [Span(p.start, p.end, p.score) for p in heard if p.text in names and p.score >= SURE])
        }
    if modality == "speech":
        ids, shares = _holders(snapshot, modality, stems(text) or stemmed(text), 0.5, within)
    elif len(letters := letters_of(text)) >= ROUGH_LETTERS:
        ids, shares = _holders(snapshot, "letters", letter_terms(letters), 0.45, within)
    else:
        by_letters, _ = _holders(snapshot, "letters", letter_terms(letters), 1, within)
        ids = np.union1d(by_letters, _holders(snapshot, modality, stemmed(text), 1, within)[0])
        shares = np.ones(len(ids))
    locate = spoken_spans if modality == "speech" else printed_spans
    checked = read_passages(connection, ids[:MOST_CHECKED].tolist(), modality)
    found = {item: spans for item, passages in checked.items() if (spans := locate(text, passages, exact))}
    rest = ids[MOST_CHECKED:][shares[MOST_CHECKED:] == 1]
    return found | {item: [Span(None, None, ALL_TERMS)] for item in rest.tolist()}


def _holders(
    snapshot: Snapshot, modality: str, terms: Iterable[str], least: float, within: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The items that hold at least that share of the terms, fullest first, and their shares."""
    postings = [snapshot.postings(modality, term)[0] for term in set(terms)]
    ids, counts = np.unique(np.concatenate([np.empty(0, np.int64), *postings]), return_counts=True)
    shares = counts / max(len(postings), 1)
    order = np.flatnonzero(within[ids] & (shares >= least))
    order = order[np.argsort(-shares[order], kind="stable")]
    return ids[order], shares[order]


def _best(spans: dict[int, list[Span]], size: int) -> np.ndarray:
    probability = np.zeros(size, np.float32)
    probability[list(spans)] = [max(span.score for span in some) for some in spans.values()]
    return probability


def _without_document(text: str) -> str:
    """ "My receipt from Corner Bakery" has only the shop's name printed on it."""
    vocabulary, said = read_vocabulary(), words(text)

    def inner(some: list[str]) -> list[str]:
        meant = [at for at, word in enumerate(some) if word not in STOP_WORDS]
        return some[meant[0] : meant[-1] + 1] if meant else []

    said = inner(said)
    if vocabulary.find(text) is None:
        for size in (2, 1):
            if is_document(said[:size]) and said[size:] and said[size] in STOP_WORDS:
                return " ".join(inner(said[size:]))
            if is_document(said[-size:]) and (rest := inner(said[:-size])):
                return " ".join(rest)
    return text
