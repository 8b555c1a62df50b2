"""Finds words in captions, tags, albums and folder names."""

import numpy as np
from sqlalchemy import Connection, select

from memexqa.catalog.database import rows_in
from memexqa.catalog.schema import listings
from memexqa.indexing.derived.snapshot import Snapshot
from memexqa.indexing.derived.terms import MODALITIES, TEXT_COLUMNS, TEXT_MODALITIES, texts_of
from memexqa.search.ranking import SMOOTHING, lm_jm
from vqe.words import stemmed, stems


def find_words(snapshot: Snapshot, text: str, modalities: tuple[str, ...]) -> tuple[np.ndarray, np.ndarray]:
    """By item id: whether it holds all the words, and its LM-JM score scaled to 0..1."""
    terms, size = set(stems(text)), len(snapshot.visible)
    held, score, touched = np.zeros(size, np.int16), np.zeros(size, np.float32), [np.empty(0, np.int64)]
    columns = [MODALITIES.index(modality) for modality in modalities]
    for term in terms:
        postings = [snapshot.postings(modality, term) for modality in modalities]
        if postings := [(ids, frequencies) for ids, frequencies in postings if len(ids)]:
            ids, frequencies = postings[0] if len(postings) == 1 else _summed(postings)
            share = float(frequencies.sum() / snapshot.total_lengths[columns].sum())
            length = snapshot.lengths.take(ids, axis=0)[:, columns].sum(axis=1)
            score[ids] += lm_jm(frequencies, length, share) - np.log(SMOOTHING * share)
            held[ids] += 1
            touched.append(ids)
    if len(ids := np.concatenate(touched)):
        score[ids] = (found := score[ids]) / max(found.max(), 1e-9) * held[ids] / len(terms)
    return held >= max(len(terms), 1), score


def _summed(postings: list[tuple[np.ndarray, np.ndarray]]) -> tuple[np.ndarray, np.ndarray]:
    found, frequencies = map(np.concatenate, zip(*postings, strict=True))
    ids, at = np.unique(found, return_inverse=True)
    return ids, np.bincount(at, frequencies)


def keep_phrase(connection: Connection, holders: np.ndarray, text: str, modalities: tuple[str, ...]) -> np.ndarray:
    """Those of `holders` in which the words stand together and in order."""

    def spelled(some: str) -> str:
        return f" {' '.join(stemmed(some))} "

    kept, phrase = np.zeros_like(holders), spelled(text)
    query = select(*listings.c["item_id", *TEXT_COLUMNS])
    for row in rows_in(connection, query, listings.c.item_id, np.flatnonzero(holders).tolist()):
        texts = texts_of(row)
        kept[row.item_id] = any(phrase in spelled(one) for modality in modalities for one in texts[modality])
    return kept


def modalities_of(name: str) -> tuple[str, ...]:
    return TEXT_MODALITIES if name in ("any", "text") else tuple({name} & set(TEXT_MODALITIES))
