"""From a question to an answer with its evidence."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from memexqa.answers.evidence import Evidence
from memexqa.answers.operations import MOST_EVIDENCE, OPERATIONS, Finding
from memexqa.answers.phrasing import counted, photos
from memexqa.answers.reading import consider
from memexqa.answers.understanding import understand
from memexqa.catalog.work import count_unread
from memexqa.replies.answers import Answer, AnswerKind
from memexqa.search import plan
from memexqa.search.executor import View
from memexqa.search.plan import Filter, Operation

MOST_SHOWN = 100
NOTHING_SEEN = 0.9  # the confidence that a thing is absent, when no picture comes near it

_KINDS: dict[Operation, AnswerKind] = {
    "show": "show",
    "when": "when",
    "elapsed": "duration",
    "where": "where",
    "who": "who",
    "count": "count",
    "duration": "duration",
    "exists": "yes_no",
    "what": "what",
}


def answer(
    view: View, question: str, choices: Sequence[str] = (), subject: Filter | None = None, look: bool = True
) -> tuple[Answer, Filter]:
    """Also returns what the answer is about, which is the `subject` of a question that follows it."""
    asked = understand(question, view.names, view.today, subject)
    found = Evidence(view, asked)
    has_evidence = len(found.sure) or (asked.operation == "show" and not asked.order and len(found.doubtful))
    finding = OPERATIONS[asked.operation](found) if has_evidence else _nothing(found)
    finding = consider(view, question, asked, finding, choices, look)
    if unread := count_unread(view.connection):
        still = f"{counted(unread, 'file')} {'is' if unread == 1 else 'are'} still unread"
        read_share = view.snapshot.count / (view.snapshot.count + unread)
        settled = finding.value is True or (asked.operation == "show" and has_evidence)
        confidence = finding.confidence * (1 if settled else read_share)
        finding = replace(finding, text=f"{finding.text.removesuffix('.')} ({still}).", confidence=confidence)
    evidence = view.items(finding.items[: MOST_SHOWN if asked.operation == "show" else MOST_EVIDENCE])
    reply = Answer(
        question,
        _KINDS[asked.operation],
        finding.value,
        finding.text,
        round(finding.confidence, 3),
        evidence,
        unread,
        0,
    )
    if finding.span is None:
        return reply, asked.filter
    return reply, plan.all_of([asked.filter, plan.During("at that time", *finding.span)])


def _are_all_concepts(found: Evidence) -> bool:
    """ "How many llamas" can be none. In "how many states", the word is a unit that nothing here counts."""
    vocabulary, said = found.view.model.bank().vocabulary, plan.leaves(found.plan.filter)
    return all(vocabulary.find(leaf.text) is not None for leaf in said if isinstance(leaf, plan.Content))


def _nothing(found: Evidence) -> Finding:
    """No count is zero and no sighting is "no"; every other question has no answer."""
    asked, doubtful = found.plan, found.doubtful
    maybe = f", though {counted(len(doubtful), 'photo')} might fit" if len(doubtful) else ""
    lack = f"I found {photos(asked.filter, 0)}{maybe}."
    confidence = NOTHING_SEEN * float(1 - np.max(found.matches.probability)) if plan.ranks(asked.filter) else 1.0
    if asked.operation == "count" and (asked.unit or _are_all_concepts(found)):
        return Finding(0, f"None: {lack}", confidence, doubtful)
    if asked.operation == "exists":
        return Finding(False, f"Not as far as I can see: {lack}", confidence, doubtful)
    return Finding(None, lack if asked.operation == "show" else f"I don't know: {lack}", 0, doubtful)
