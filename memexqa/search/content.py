"""Matches content against what pictures show, what their words say, and what the owner taught."""

import numpy as np

from memexqa.catalog import lessons
from memexqa.search.learned import Learned, learned_in
from memexqa.search.matches import Matches
from memexqa.search.plan import Content, Like
from memexqa.search.seen import UNSEEN, Pictures
from memexqa.search.written import find_words, keep_phrase, modalities_of
from vqe.calibration import logit, sigmoid
from vqe.models import Model
from vqe.words import stems

WRITTEN = 0.85  # the probability that an item is about what its own words say
WORDS_BONUS = 1.0  # log-odds between the best LM-JM score and none
CERTAIN = 14.0  # the log-odds of the owner's own example
LIKE_FROM, LIKE_STEEPNESS = 0.7, 25  # the cosine at which two pictures are as likely alike as not
LIKE_MOST = 1000


def direction_of(model: Model, text: str) -> np.ndarray:
    concept = model.bank().vocabulary.find(text)
    return model.text_encoder().encode(text) if concept is None else model.bank().detectors[concept]


def match_like(pictures: Pictures, node: Like) -> Matches:
    odds, within = pictures.unseen(), pictures.within
    ids, cosines = pictures.snapshot.nearest(np.array(node.vector, np.float32), max(pictures.depth, LIKE_MOST), within)
    odds[ids] = LIKE_STEEPNESS * (cosines - LIKE_FROM)
    return Matches(within, sigmoid(odds), odds)


def match_content(pictures: Pictures, node: Content) -> Matches:
    connection, within = pictures.connection, pictures.within
    concept = lessons.concept_key(node.text, pictures.model.bank().vocabulary)
    lesson = lessons.read_lesson(connection, concept)
    odds, bonus = pictures.unseen(), np.zeros(len(within), np.float32)
    if node.modality in ("any", "visual") and within.any():
        odds, bonus = _seen(pictures, node.text, learned_in(lesson, pictures.model))
    if modalities := modalities_of(node.modality):
        holders, closeness = find_words(pictures.snapshot, node.text, modalities)
        if node.phrase:
            holders = keep_phrase(connection, holders & within, node.text, modalities)
        # Either kind of evidence is enough: the chances that each is wrong are multiplied.
        odds[holders] = np.maximum(odds[holders], logit(1 - (1 - WRITTEN) * sigmoid(-odds[holders])))
        bonus += WORDS_BONUS * closeness
    if lesson and node.modality in ("any", "visual"):
        odds[list(lessons.example_items(connection, concept))] = CERTAIN
        odds[list(lessons.rejected_items(connection, concept))] = UNSEEN
    probability = sigmoid(odds) * within
    if node.scores:
        low, high = node.scores
        within = within & (probability >= low) & (probability <= high)
        probability = within.astype(np.float32)
    return Matches(within, probability, node.weight * (odds + bonus))


def _seen(pictures: Pictures, text: str, learned: Learned) -> tuple[np.ndarray, np.ndarray]:
    model, bonus = pictures.model, np.zeros(len(pictures.within), np.float32)
    if learned.taught:
        return pictures.taught(np.array(learned.taught.vector, np.float32), learned.taught.scores), bonus
    vector, words = direction_of(model, text), max(len(stems(text)), 1)
    if (concept := model.bank().vocabulary.find(text)) is None:
        odds = pictures.described(vector, words)
    else:
        (odds, bonus), words = pictures.tagged(concept), 1
    if learned.nudged:
        pictures.lower(odds, vector, np.array(learned.nudged, np.float32), words)
    return odds, bonus
