"""Puts each training question to its owner's library, and keeps what the network would be shown of it."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import partial
from pathlib import Path
from unittest.mock import patch

import numpy as np
from tqdm import tqdm

from benchmarks.reading.owners import library_of, read_questions
from memexqa.answers import answering
from memexqa.answers.choices import gist
from memexqa.answers.operations import Finding
from memexqa.answers.reading import routing
from memexqa.answers.reading.features import Opinion
from memexqa.answers.reading.gathering import Gathering
from memexqa.answers.reading.question import Question
from memexqa.answers.reading.weighing import Case, agrees, case_of, opinion_of
from memexqa.replies.answers import AnswerValue
from memexqa.search.executor import View
from memexqa.search.plan import Plan
from vqe.cache import cache_folder
from vqe.readers import text_reader
from vqe.readers.text import CONVERTED, Reading


@dataclass(frozen=True)
class Trial:
    owner: str
    question: str
    truths: Sequence[str]
    computed: AnswerValue
    computed_confidence: float
    case: Case | None
    is_routed: bool  # whether the product would take the network's answer
    read: str | None  # the text reader's own

    @property
    def type(self) -> str:
        """As the data set's paper groups questions."""
        opening = re.match("when|where|who|how", self.question.lower())
        return opening[0] if opening else "what"

    def is_right(self, value: AnswerValue) -> bool:
        answer = " ".join(value) if isinstance(value, list) else value
        return answer is not None and any(agrees(answer, truth) for truth in self.truths)

    def holds_answer(self) -> np.ndarray:
        """For each note of the case."""
        assert self.case
        near, truths = self.case.near, [gist(truth) for truth in self.truths if gist(truth)]
        if isinstance(self.case.mentions[0].value, date):
            return np.array([self.is_right(event.day) for event in near.events])[near.event_of]
        return np.array([any(2 * len(gist(n.text) & truth) >= len(truth) for truth in truths) for n in near.notes])


def work_folder() -> Path:
    """Keeps the libraries and the reader's answers, which take ten minutes to make."""
    return cache_folder() / "benchmarks" / "reading"


def run_trials(data: Path) -> Iterator[Trial]:
    for owner, questions in tqdm(read_questions(data).items(), "owners"):
        with library_of(data, owner, work_folder()) as library:
            for question, truths in questions.items():
                # Standing in for the readers shows what they are given, whatever makes the plan.
                noted: list = []
                with patch.object(answering, "consider", partial(_note, noted)):
                    reply = library.ask(question)
                yield Trial(owner, question, truths, reply.value, reply.confidence, *(noted or [None, False, None]))


def _note(noted: list, view: View, question: str, asked: Plan, computed: Finding, *_: object) -> Finding:
    gathering, opinions = Gathering(view, Question(question), asked), []

    def read(passage: str, question: str) -> Opinion:
        opinions.append(opinion_of(_kept_reading(passage, question)))
        return opinions[0]

    case = case_of(near, computed, read) if (near := gathering.relevance()) else None
    is_routed = not routing.is_settled(asked) and routing.words_may_answer(gathering, computed)
    noted[:] = case, is_routed, opinions[0].answers[0][0] if opinions else None
    return computed


def _kept_reading(passage: str, question: str) -> Reading:
    path = work_folder() / CONVERTED / (hashlib.sha256(f"{passage}\n{question}".encode()).hexdigest() + ".npz")
    if not path.exists():
        path.parent.mkdir(exist_ok=True)
        reading = text_reader().read(passage, question)
        answers, scores = zip(*reading.answers, strict=True)
        np.savez(path, answers=answers, scores=scores, opening=reading.opening.astype(np.float16))
    with np.load(path) as kept:
        pairs = zip(kept["answers"].tolist(), kept["scores"].tolist(), strict=True)
        return Reading(list(pairs), kept["opening"].astype(np.float32))
