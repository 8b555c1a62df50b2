"""Matches content against what pictures show and what their words say."""

import numpy as np
from sqlalchemy import Connection

from memexqa.indexing.derived.snapshot import Snapshot
from memexqa.search.matches import Matches
from memexqa.search.plan import Content, Like
from memexqa.search.seen import UNSEEN, Pictures
from memexqa.search.written import find_words, keep_phrase, modalities_of
from vqe.calibration import logit, sigmoid
from vqe.models import Model
from vqe.words import stems

WRITTEN = 0.85  # the probability that an item is about what its own words say
WORDS_BONUS = 1.0  # log-odds between the best LM-JM score and none
LIKE_FROM, LIKE_STEEPNESS = 0.7, 25  # the cosine at which two pictures are as likely alike as not


def match_content(
    connection: Connection, snapshot: Snapshot, model: Model, node: Content | Like, within: np.ndarray, depth: int
) -> Matches:
    pictures = Pictures(connection, snapshot, model)
    if isinstance(node, Like):
        odds = np.full(len(within), UNSEEN, np.float32)
        ids, cosines = snapshot.nearest(np.array(node.vector, np.float32), max(depth, 1000), within)
        odds[ids] = LIKE_STEEPNESS * (cosines - LIKE_FROM)
        return Matches(within, sigmoid(odds) * within, odds)

    odds, bonus = np.full(len(within), UNSEEN, np.float32), np.zeros(len(within), np.float32)
    if node.modality in ("any", "visual") and within.any():
        if (concept := model.bank().vocabulary.find(node.text)) is not None:
            odds, bonus = pictures.tagged(concept, within, depth)
        elif words := len(stems(node.text)):
            odds = pictures.near(model.text_encoder().encode(node.text), words, within, depth)
    if modalities := modalities_of(node.modality):
        holders, closeness = find_words(snapshot, node.text, modalities)
        if node.phrase:
            holders = keep_phrase(connection, holders & within, node.text, modalities)
        # Either kind of evidence is enough: the odds against are multiplied.
        odds[holders] = np.maximum(odds[holders], logit(1 - (1 - WRITTEN) * sigmoid(-odds[holders])))
        bonus += WORDS_BONUS * closeness
    probability = sigmoid(odds) * within
    if node.scores:
        low, high = node.scores
        within = within & (probability >= low) & (probability <= high) & (odds > UNSEEN / 2)
        probability = within.astype(np.float32)
    return Matches(within, probability, node.weight * (odds + bonus))
