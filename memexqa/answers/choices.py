"""Restricts an answer to the options that the asker gave."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from functools import lru_cache

from memexqa.answers.evidence import Evidence
from memexqa.answers.operations import Finding
from memexqa.answers.phrasing import photos
from memexqa.errors import BadInput
from memexqa.replies.answers import AnswerValue
from memexqa.search.plan import EVERYTHING, Plan, all_of
from memexqa.search.sentence import read_sentence
from memexqa.search.times import find_times
from vqe.words import stems, words

MOST_CHOICES = 26

NUMBERS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_DIGITS = {word: str(n) for n, word in enumerate(NUMBERS)} | {"none": "0", "never": "0", "once": "1", "twice": "2"}


@lru_cache(maxsize=1 << 14)
def gist(answer: str | int | date) -> frozenset[str]:
    """Its words that carry meaning, with numbers as digits."""
    text = f"{answer:%B} {answer.day} {answer.year}" if isinstance(answer, date) else str(answer)
    plain = re.sub(r"\b0+(?=\d)|(?<=\d)(?:st|nd|rd|th)\b", "", text)
    return frozenset(_DIGITS.get(word, word) for word in stems(plain))


def check_choices(choices: Sequence[str]) -> None:
    if len(choices) > MOST_CHOICES:
        raise BadInput(f"Give at most {MOST_CHOICES} choices.")


def choose(found: Evidence, finding: Finding, choices: Sequence[str]) -> Finding:
    """The option that says what was found. Where nothing was, the one that the photos found show best."""
    today = found.view.today
    if finding.value is not None and found.plan.operation != "show":
        fits = {choice: fit(finding.value, choice, today) for choice in choices}
        if any(fits.values()):
            return replace(finding, value=max(fits, key=fits.__getitem__))
        if found.plan.operation != "what":  # more than one thing is done on a day
            return replace(finding, value=None, confidence=0, text=f"None of the options fits. {finding.text}")
    best = Finding(None, "I don't know: no photo shows any of the options.", 0, found.sure[:0])
    for choice in choices:
        if (option := read_sentence(choice, found.view.names, today)) != EVERYTHING:
            shown = Evidence(found.view, Plan("show", all_of([found.plan.filter, option])))
            if len(shown.sure) and (confidence := float(shown.matches.probability.max())) > best.confidence:
                text = f"{choice}: I found {photos(shown.plan.filter, len(shown.sure))}."
                best = Finding(choice, text, confidence, shown.sure)
    return best


def fit(value: AnswerValue, choice: str, today: date, loosely: bool = False) -> float:
    """From 0, where the option contradicts the value, to 1. `loosely`, neither need hold all the other's words."""
    said = gist(choice)
    if isinstance(value, bool):
        return next(iter(words(choice)), "") in (
            ("yes", "true", "correct") if value else ("no", "false", "not", "never")
        )
    if isinstance(value, date):
        spans = [(time.first, time.last) for time in find_times(f"in {choice}", today) or find_times(choice, today)]
        return max((1 / ((b - a).days + 1) for a, b in spans if a and b and a <= value <= b), default=0)
    found = gist(" ".join(value) if isinstance(value, list) else str(value))
    if isinstance(value, int):
        if said & {"hour", "week", "month", "year"}:  # every length here is in days
            return 0
        bounds = re.search(r"(\d{1,9})\s*(?:-|–|to)\s*(\d{1,9})", choice)
        return 0.5 * (int(bounds[1]) <= value <= int(bounds[2])) if bounds else bool(found & said)
    return len(found & said) / len(found | said) if said and (loosely or said <= found or found <= said) else 0
