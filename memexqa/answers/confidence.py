"""The probability that a computed answer is right, by a logistic model that `benchmarks.questions.calibrating` fits.

An operation's own figure says only how sure the photos are. It cannot know that "the party" may be another one, or that
captions name a thing less often than it happened.
"""

import json
from functools import cache
from pathlib import Path

import numpy as np

from memexqa.answers.evidence import Evidence
from memexqa.answers.operations import Finding
from memexqa.search import plan
from memexqa.search.written import find_words, modalities_of
from vqe.calibration import logit, sigmoid

SHIPPED = Path(__file__).with_name("confidence.json")
SUREST = 0.99
# What a search finds is not right or wrong as a whole, and what was done on a day has no one name.
_UNFITTED = ("show", "what")


def calibrated(found: Evidence, finding: Finding, certainty: float) -> float:
    """`certainty` is the parser's, of its least certain label."""
    if not is_fitted(found, finding):
        return finding.confidence
    odds = sum(_weights()[name] * sign for name, sign in signs(found, finding, certainty).items())
    return float(sigmoid(np.array(odds)))


def is_fitted(found: Evidence, finding: Finding) -> bool:
    return finding.value is not None and found.plan.operation not in _UNFITTED


def signs(found: Evidence, finding: Finding, certainty: float) -> dict[str, float]:
    asked = found.plan
    things = [leaf.text for leaf in plan.leaves(asked.filter) if isinstance(leaf, plan.Content)]
    is_written = bool(finding.value and len(finding.items)) and any(
        find_words(found.view.snapshot, thing, modalities_of("text"))[0][finding.items[0]] for thing in things
    )
    odds = float(logit(np.clip(finding.confidence, 1 - SUREST, SUREST)))
    is_about_all = asked.filter == plan.EVERYTHING and not (asked.order or asked.extreme or asked.unit or asked.per)
    return {
        "base": 1,
        "odds": odds,
        "by_looks": bool(things) and not is_written,
        "by_words": is_written,
        "count_by_words": is_written and asked.operation == "count",
        "longer_wording": np.log(max(sum(len(thing.split()) for thing in things), 1)),
        "other_times": np.log(times_that_fit(found)),
        "no_subject": is_about_all and asked.operation in ("when", "where", "who"),
        "parser_doubt": 1 - certainty,
    }


def times_that_fit(found: Evidence) -> int:
    """How many occasions a question that speaks of just one may mean, as "When was the party?" does."""
    asked = found.plan
    is_of_one = asked.operation in ("when", "elapsed", "age") or (
        asked.operation == "duration" and asked.unit != "days"
    )
    says_which = asked.order or asked.extreme or asked.per or asked.comparison
    return len(found.occasions) if is_of_one and not says_which and len(found.sure) else 1


@cache
def _weights() -> dict[str, float]:
    return json.loads(SHIPPED.read_bytes())
