"""From a question to an answer with its evidence."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from msgspec import structs
from sqlalchemy import Connection

from memexqa.answers.ambiguity import namesakes
from memexqa.answers.chips import chips_of, read_parts
from memexqa.answers.choices import check_choices, choose
from memexqa.answers.comparing import bounded, compared
from memexqa.answers.confidence import calibrated
from memexqa.answers.evidence import Evidence
from memexqa.answers.following import Context
from memexqa.answers.honesty import date_is_guess, not_so_many, nothing, place_is_estimate, qualified, unsupported
from memexqa.answers.operations import MOST_EVIDENCE, OPERATIONS, Finding
from memexqa.answers.parsing.sentence import Sentence, parse_sentence
from memexqa.answers.phrasing import days_in_words, listed
from memexqa.answers.reading import consider
from memexqa.answers.statements import read_statement
from memexqa.answers.understanding import Understood, interpret
from memexqa.catalog.work import count_unread
from memexqa.replies.answers import Answer, AnswerKind, Cited, Part
from memexqa.search import plan
from memexqa.search.executor import View
from memexqa.search.moments import find_moments
from vqe.calibration import SURE

MOST_SHOWN = 100
WELL_UNDERSTOOD = 0.9  # a parser less certain than this of the operation lowers the answer's confidence
WITHOUT_KIN = 0.5  # and so does answering of anyone's graduation, for want of knowing who "my brother" is

_KINDS: dict[str, AnswerKind] = {
    "show": "show",
    "when": "when",
    "elapsed": "duration",
    "where": "where",
    "who": "who",
    "count": "count",
    "duration": "duration",
    "exists": "yes_no",
}


@dataclass(frozen=True)
class Question:
    text: str
    choices: Sequence[str] = ()
    look: bool = True
    parts: Sequence[Part] | None = None  # a plan to run in place of reading the text
    on_evidence: Callable[[list[Cited]], object] | None = None


@dataclass(frozen=True)
class Outcome:
    answer: Answer
    context: Context | None = None  # for a follow-up
    change: Callable[[Connection], object] | None = None  # to what is remembered


def answer(view: View, question: Question, context: Context | None = None) -> Outcome:
    check_choices(question.choices)
    if question.parts is not None:
        asked = read_parts(question.parts, view.names, view.today)
        return _answered(view, question, Understood(asked, asked.filter), question.text)
    sentence = parse_sentence(question.text, view.names, view.today)
    if noted := read_statement(sentence, view.names):
        kind: AnswerKind = "clarify" if noted.options else "noted"
        reply = Answer(question.text, kind, noted.value, noted.text, float(noted.value is not None), [], 0, 0)
        return Outcome(replace(reply, options=noted.options), change=noted.change)
    # "And the first time?" tells a reader nothing of what is wanted.
    in_full = context.question if context and context.is_resumed_by(sentence) else question.text
    return _answered(view, question, interpret(sentence, view.names, view.today, context), in_full, sentence)


def compute(found: Evidence) -> Finding:
    asked = found.plan
    if asked.operation == "unsupported":
        return unsupported(found)
    if asked.comparison:
        return compared(found, compute)
    if asked.bound and (asked.operation == "exists" or len(found.sure)):
        return bounded(found, compute)
    if len(found.sure) and (asked.skip or asked.day) and not len(found.occasion):
        return not_so_many(found)
    shows_all = asked.operation == "show" and not (asked.order or asked.extreme)
    has_evidence = len(found.sure) or (shows_all and len(found.doubtful))
    return OPERATIONS[asked.operation](found) if has_evidence else nothing(found)


def _answered(
    view: View, question: Question, understood: Understood, in_full: str, sentence: Sentence | None = None
) -> Outcome:
    found = Evidence(view, understood.plan)
    remark = None
    if (kin := understood.unknown_kin) and not len(found.sure):
        remark = f"I don't know who your {kin.text.split()[-1]} is; tell me, as in “Sam is {kin.text}”"
        rest = plan.all_of(part for part in plan.conjuncts(found.plan.filter) if part != kin)
        if plan.ranks(rest):
            found = Evidence(view, structs.replace(found.plan, filter=rest))
    asked = found.plan
    name, options = namesakes(found) or ("", [])
    if options and asked.operation != "show":
        text = f"Which {name} do you mean: {listed([option.label for option in options], last='or')}?"
        reply = Answer(question.text, "clarify", None, text, 0, [], 0, 0, chips=chips_of(asked), options=options)
        return Outcome(reply, Context(asked, understood.subject, asked_back=True, question=in_full))

    finding, trust = compute(found), min(sentence.certainty / WELL_UNDERSTOOD, 1) if sentence else 1
    finding = replace(finding, confidence=finding.confidence * trust, text=understood.obstacle or finding.text)
    if remark and asked is understood.plan:  # none and no would be claims about someone unknown
        finding = replace(finding, value=None, confidence=0)
    elif asked.operation != "unsupported":
        finding = _weighed(found, question, in_full, finding, sentence.least_certainty if sentence else 1)
        finding = replace(finding, confidence=finding.confidence * (WITHOUT_KIN if remark else 1))
    reply = replace(_reply(found, question.text, finding, remark), options=options)
    subject = understood.subject if asked is understood.plan else asked.filter
    span = finding.span or found.only_span(found.dated if finding.total > len(finding.items) else finding.items)
    context = Context(asked, subject, span, question=in_full)
    return Outcome(reply, None if asked.operation == "unsupported" else context)


def _weighed(found: Evidence, question: Question, in_full: str, computed: Finding, certainty: float) -> Finding:
    """A reader's answer if it has a better one, with a calibrated confidence either way."""
    if (asked := _for_readers(found)) is None:
        is_offered = not question.choices or computed.value in question.choices
        finding = computed if is_offered else choose(found, computed, question.choices)
    else:
        if question.on_evidence and asked.operation in ("read", "look"):
            question.on_evidence(_cited(found, computed.items[:MOST_EVIDENCE]))
        finding = consider(found.view, in_full, asked, computed, question.choices, question.look)
        finding = computed if _is_no_company(asked, finding) else finding
    # A choice that only rewords what was computed is as likely to be right.
    if finding.text == computed.text and finding.confidence == computed.confidence:
        return replace(finding, confidence=calibrated(found, computed, certainty))
    return finding


def _for_readers(found: Evidence) -> plan.Plan | None:
    """They compare nothing, and know "the second day" only by its date."""
    asked = found.plan
    if asked.comparison or asked.bound:
        return None
    if not (asked.skip or asked.day):
        return asked
    if asked.operation not in ("read", "look", "what") or not (len(found.sure) and len(found.occasion)):
        return None
    span = found.span_of(found.occasion)
    return plan.Plan(asked.operation, plan.all_of([asked.filter, plan.During(days_in_words(*span), *span)]))


def _is_no_company(asked: plan.Plan, read: Finding) -> bool:
    """Neither Rose herself nor a guess at some word of a caption answers "Who was with Rose?"."""
    named = plan.names_in(asked.filter)
    if asked.operation != "who" or not named or not isinstance(read.value, list):
        return False
    return named.issuperset(read.value) or read.confidence < SURE


def _reply(found: Evidence, question: str, finding: Finding, remark: str | None) -> Answer:
    asked, unread = found.plan, count_unread(found.view.connection)
    finding = qualified(found, finding, unread, remark)
    most = MOST_SHOWN if asked.operation == "show" else MOST_EVIDENCE
    # Where nothing is sure, the doubtful items were handed to the readers; they are evidence only if one used them.
    is_unused = not finding.value and not len(found.sure)
    items = finding.items[~np.isin(finding.items, found.doubtful)] if is_unused else finding.items
    doubtful = found.doubtful[~np.isin(found.doubtful, items)]
    return Answer(
        question,
        _KINDS.get(asked.operation, "count" if type(finding.value) is int else "what"),
        finding.value,
        finding.text,
        round(float(finding.confidence), 3),
        _cited(found, items[:most]),
        unread,
        0,
        total=max(len(items), finding.total),
        doubtful=_cited(found, doubtful[:most]),
        chips=chips_of(asked),
        series=list(finding.series),
        place_is_estimate=place_is_estimate(found, finding),
        date_is_guess=date_is_guess(found, finding),
    )


def _cited(found: Evidence, ids: np.ndarray) -> list[Cited]:
    moments = find_moments(found.view, found.plan.filter, ids) if len(ids) else []
    return [Cited(**vars(item), moment=moment) for item, moment in zip(found.view.items(ids), moments, strict=True)]
