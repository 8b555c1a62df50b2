"""Knows the questions that a plan would get wrong, since it has no way to say some part of them."""

import re

from memexqa.search import plan
from memexqa.search.plan import Plan
from memexqa.search.tokens import Tokens

_NEGATION = r"(?<!or )(?:not|never|(?:was|were|did|have|has|had|do|does|is|are)nt)"
_COMPARISON = r"(?:more|less|fewer|longer|shorter|earlier|later) than|more|fewer|longer|(?<!at )least|fewest|between"
_EXTREME = r"longest|shortest|furthest|farthest|busiest|biggest|average|usually|second|third|twice"
_SCOPE = r"only _|just _|_ alone|abroad|overseas|(?:per|each|every) (?:day|week|month|year|trip)"
_UNIT = r"how many (?:years|months|weeks|weekends|nights|hours|minutes|miles|kilometres|kilometers|km)"
_UNSAID = re.compile(rf"\b(?:{_NEGATION}|{_COMPARISON}|{_EXTREME}|{_SCOPE}|{_UNIT})\b")
_MOST = re.compile(r"\bmost\b(?! recent)")


def is_beyond_computing(asked: Plan, cue: str, tokens: Tokens) -> bool:
    """`cue` is the frame of the clause that asks, from its question word on."""
    parts = plan.conjuncts(asked.filter)
    if _UNSAID.search(cue) or (_MOST.search(cue) and asked.operation not in ("who", "where")):
        return True  # who and where put the most photographed first anyway
    if re.search(r"\bnext (?:trip|holiday|vacation)\b", cue) and not any(isinstance(p, plan.Around) for p in parts):
        return True
    if len({part.city for part in parts if isinstance(part, plan.InPlace) and part.city}) > 1:
        return True  # "in Paris in 2023 and Lisbon in 2021" is two questions
    if asked.operation != "exists":
        return False
    # "Was our last trip to Paris?" and "Have we been to Rome and Milan?" ask more than whether there is a photo.
    lists = any(isinstance(p, plan.AnyOf) and isinstance(p.parts[0], plan.InPlace | plan.During) for p in parts)
    return asked.order is not None or (lists and any(token.word == "and" and token.claimed for token in tokens))
