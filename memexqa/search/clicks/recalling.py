"""Applies what was learned from the log to a query: the tuned network, and the look of the photos that were opened."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import msgspec
import numpy as np
from sqlalchemy import Connection, Row

from ingest.teaching import Lesson
from memexqa.catalog import learned_queries, searches
from memexqa.catalog.settings import read_setting
from vqe.bank import LOGIT_SCALE
from vqe.calibration import sigmoid
from vqe.models import Model
from vqe.queries import Expansion, expand
from vqe.queries.network import Network
from vqe.queries.paraphrases import Paraphrases
from vqe.queries.terms import query_key

if TYPE_CHECKING:
    from memexqa.search.seen import Pictures

MOST_CLICKS = 24  # the latest on a subject, so that a habit follows its owner
SLACK = 2.5  # in the model's logits
# To open a photo says less than to teach it: a habit shows a photo in a search, but is never sure enough for an answer.
HIGHEST_ODDS = -0.2
CAUTION = 0.5  # log-odds
BONUS = 8.0  # the most that the look adds to a rank


class Habit(msgspec.Struct):
    look: Lesson
    centre: list[float]  # of the opened pictures, less that of the library


@dataclass(frozen=True)
class Remembered:
    query: str  # the earlier one
    odds: np.ndarray  # by item id
    bonus: np.ndarray


@dataclass
class _Learned:
    model: Model
    network: Network
    subjects: Sequence[Row]

    @cached_property
    def positions(self) -> dict[str, int]:
        return {row.key: at for at, row in enumerate(self.subjects)}

    @cached_property
    def vectors(self) -> np.ndarray:
        return np.stack([np.frombuffer(row.vector, "<f2") for row in self.subjects]).astype(np.float32)

    @cached_property
    def paraphrases(self) -> Paraphrases:
        return Paraphrases(self.model.bank(), self.vectors)


_recent: dict[tuple[str | None, str], _Learned] = {}  # revisions are random, so no two libraries' are confused


def concepts_for(connection: Connection, model: Model, text: str) -> Expansion:
    return expand(model, text, _learned(connection, model).network)


def remembered(pictures: "Pictures", text: str, vector: np.ndarray) -> Remembered | None:
    """What the owner opened for `text`, whose vector this is, or for a paraphrase of it."""
    connection, learned = pictures.connection, _learned(pictures.connection, pictures.model)
    if not learned.subjects:
        return None
    own = learned.positions.get(said := query_key(text))
    for at in learned.paraphrases.of(vector) if own is None else [own]:
        key, subject, _ = learned.subjects[at]
        if set(key.split()) < set(said.split()) and not np.allclose(learned.vectors[at], vector, atol=1e-3):
            continue  # "dog on a sofa" asks for more than "dog", while "log cabin" names the concept of "cabin"
        habit = msgspec.json.decode(learned_queries.read_habit(connection, key), type=Habit)
        # A "blue car" is close to a "red car". A paraphrase must also suit the opened pictures about as well.
        if at == own or LOGIT_SCALE * (learned.vectors[at] - vector) @ habit.centre <= SLACK:
            odds = pictures.taught(np.array(habit.look.vector, np.float32), habit.look.scores) - CAUTION
            opened = [item for item in searches.clicked_items(connection, key, MOST_CLICKS) if item < len(odds)]
            odds[opened] = np.maximum(odds[opened], BONUS)
            return Remembered(subject, np.minimum(odds, HIGHEST_ODDS), BONUS * sigmoid(odds))
    return None


def _learned(connection: Connection, model: Model) -> _Learned:
    version = read_setting(connection, searches.REVISION), model.id
    if (learned := _recent.get(version)) is None:
        network = learned_queries.tuned_network(connection) or learned_queries.chosen_network(connection)
        _recent.clear()
        _recent[version] = learned = _Learned(model, network, learned_queries.habit_subjects(connection, model.id))
    return learned
