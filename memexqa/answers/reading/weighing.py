"""Runs the network over a question's evidence, and turns its scores into an answer with a calibrated confidence."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache, lru_cache, partial
from pathlib import Path

import numpy as np

from memexqa.answers.choices import gist
from memexqa.answers.operations import Finding
from memexqa.answers.reading.candidates import Mention, mentions
from memexqa.answers.reading.features import Arrays, Opinion, arrays
from memexqa.answers.reading.meanings import meanings
from memexqa.answers.reading.network import NumpyOps, Weights, forward
from memexqa.answers.reading.relevance import Relevance
from memexqa.search.kept import unshared_property
from vqe.calibration import logit, sigmoid
from vqe.readers import text_reader
from vqe.readers.text import Reading
from vqe.readers.writing import log_softmax

SHIPPED = Path(__file__).parent / "network.npz"
CONTENDERS = 16  # the likeliest mentions, which lend each other support
SPARE_WORDS = 4
# The confidence below which an answer is only noise; and that for one that nothing links to the question.
HOPELESS, HOPELESS_UNLINKED = 0.08, 0.3
AKIN = 0.4  # the cosine from which two texts may speak of one thing, as "guitar" and "instrument" do

Read = Callable[[str, str], Opinion]  # of a passage and a question


def agrees(answer: str | int | date, truth: str | int | date) -> bool:
    """A date or a count must say all that `truth` does, and a phrase half. Neither may say much else."""
    said, wanted = gist(answer), gist(truth)
    needed = len(wanted) / 2 if isinstance(answer, str) else len(wanted)
    return bool(wanted) and len(said & wanted) >= needed and len(said - wanted) <= SPARE_WORDS


def read(passage: str, question: str) -> Opinion:
    return opinion_of(text_reader().read(passage, question))


def opinion_of(reading: Reading) -> Opinion:
    return Opinion(reading.answers, lru_cache(None)(partial(text_reader().chance_of_opening, reading)))


@dataclass(frozen=True)
class Case:
    """All that the network is shown of one question."""

    near: Relevance
    mentions: Sequence[Mention]
    arrays: Arrays


def case_of(near: Relevance, computed: Finding, read: Read = read) -> Case | None:
    """None if the evidence offers no answer of the kind that is asked for."""
    question = near.question
    opinion = read(near.passage(), question.text) if near.needs_reader else Opinion()
    found = [*mentions(near, [answer for answer, _ in opinion.answers]), *_computed(near, computed)]
    return Case(near, found, arrays(near, found, opinion)) if found else None


def _computed(near: Relevance, computed: Finding) -> list[Mention]:
    """The computed answer, at the event of its best evidence."""
    value = ", ".join(computed.value) if isinstance(computed.value, list) else computed.value
    wanted = {"when": date, "times": int, "number": int}.get(near.question.kind, str)
    events = {item: n for n, event in enumerate(near.events) for item in event.items}
    at = next((events[item] for item in computed.items[:100].tolist() if item in events), None)
    if not (value and isinstance(value, wanted)) or at is None:
        return []
    return [Mention(value, "computed", near.best_note(at), confidence=computed.confidence)]


@cache
def shipped() -> Weights:
    with np.load(SHIPPED) as stored:
        return {name: stored[name].astype(np.float32) for name in stored}


@dataclass
class Verdict:
    case: Case
    weights: Weights

    @unshared_property
    def odds(self) -> np.ndarray:
        """By mention, averaged over the ensemble."""
        return forward(self.weights, self.case.arrays, NumpyOps).scores.mean(axis=0)

    @unshared_property
    def shares(self) -> np.ndarray:
        return np.exp(log_softmax(self.odds))

    @unshared_property
    def contenders(self) -> list[int]:
        return np.argsort(-self.odds, kind="stable")[:CONTENDERS].tolist()

    def support(self, at: int) -> list[int]:
        """The contenders that give the same answer as mention `at`."""
        found = self.case.mentions
        return [other for other in self.contenders if other == at or agrees(found[at].value, found[other].value)]

    @unshared_property
    def best(self) -> int:
        """An answer found in several places, or in several wordings, beats a lone one."""
        return max(self.contenders, key=lambda at: self.shares[self.support(at)].sum() + self.shares[at])

    @unshared_property
    def signs(self) -> np.ndarray:
        """What the confidence is fitted to."""
        near, support = self.case.near, self.support(self.best)
        note = self.case.mentions[self.best].note
        agreed, event = self.shares[support].sum(), near.event_of[note]
        is_date, is_count = near.question.kind == "when", near.question.kind in ("times", "number")
        sure = logit(np.clip(agreed, 0.02, 0.98))
        origins, cover = {self.case.mentions[at].origin for at in support}, near.event_cover
        rival = np.delete(cover, event).max(initial=0)  # how well another event fits the question's words
        plain = [sure, self.odds[support].max(), cover[event], is_date, is_count, sure * is_count, 1]
        finer = [cover[event] - rival, near.cover[note], 2 * near.cosine[note], sure * is_date]
        finer += [is_date * abs(near.question.order), "reader" in origins, "computed" in origins]
        # Some wordings are answered well and others never, however sure the scorer is among the candidates.
        given = self.case.arrays
        return np.concatenate([plain, finer, given.cues[0], given.meaning[0], given.notes[note], given.events[event]])

    @property
    def confidence(self) -> float:
        return float(sigmoid(self.signs @ self.weights["confidence"]))

    @property
    def is_worth_saying(self) -> bool:
        near = self.case.near
        if near.lacks_the_kind_asked_for:
            kind, answer = meanings([near.question.focus, str(self.case.mentions[self.best].value)])
            if kind @ answer < AKIN:
                return False
        note = self.case.mentions[self.best].note
        is_linked = not near.question.roots or near.event_cover[near.event_of[note]] > 0 or near.cosine[note] >= AKIN
        return self.confidence >= (HOPELESS if is_linked else HOPELESS_UNLINKED)
