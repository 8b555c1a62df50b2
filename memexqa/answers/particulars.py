"""Reads what a sentence model blurs: which of several times, which day of a stay, which way a comparison goes.

To the parser "second" is much like "first", and "fewest" like "most". So it is given the wording that it knows, and
the difference is put back into the plan.
"""

import re
from dataclasses import dataclass

from msgspec.structs import replace

from memexqa.search import plan
from memexqa.search.anchors import is_about_places
from memexqa.search.plan import Comparison, Filter, Plan, all_of, conjuncts
from memexqa.search.saying import ORDINALS, is_one_name
from memexqa.search.wording import TRIP_WORDS

_NTH = "|".join(ORDINALS[1:])
_OCCASION = "|".join(sorted(TRIP_WORDS | {"time"}))
_BEFORE_LAST = re.compile(rf"(?i)\b({_OCCASION}) before (?:the )?last\b(?=\W*$| (?:that|i|we|to|in|with)\b)")
_NTH_TIME = re.compile(rf"(?i)\b({_NTH})([ -](?:to[ -])?last| most recent)?(?= (?:\w+ )?(?:{_OCCASION})\b)")
_NTH_DAY = re.compile(rf"(?i)\b(first|last|final|{_NTH})(?= day (?:in|there|of (?:our|my|the))\b)")
_FEWEST = re.compile(r"(?i)\b(?:fewest|(?<!at )least)\b")
_ENDS = re.compile(r"(?i)\b(?:(?:get|got|come|came|fly|flew) (?:back|home) from|leave|end|finish)\b(?! (?:for|up)\b)")
_PERIODS = re.compile(r"(?i)\b(?:which|what) (year|month)s\b")
_HOW_OLD = re.compile(r"(?i)\b(?:how old|what age) (?:was|were)\b")
_SINCE_FIRST = re.compile(r"(?i)\bhow (?:long|many \w+) have (?:i|we) (?:known|had|owned)\b")
_VISITED = re.compile(r"(?i)\b(?:visit|travel)")
# Verbs whose occasions go by another word, in captions and among the concepts. Model-written.
_OCCASIONS = {
    re.compile(r"(?i)\bgraduated?\b(?= from|\W*$)"): "have the graduation",
    re.compile(r"(?i)\b(?:get|got) married\b"): "have the wedding",
}
_COMPARISONS: dict[Comparison, str] = {
    "earlier": "first(?![:]| of all| question)(?<!^first)|earlier(?! this| today)",
    "later": "later|more recent(?:ly)?",
    "more": "(?<!one )(?<!any )(?<!once )more(?! or less)",
    "fewer": "fewer|(?<!or )less",
    "longer": "longer",
    "shorter": "shorter",
}
# No plan can say these, and without them it would answer another question.
_BEYOND = {
    "exists": re.compile(r"(?i)\bfor (?:over |more than |at least )?\w+ (?:day|night|week|month)s?\b"),
    "elapsed": re.compile(r"(?i)\bhow (?:long|many \w+) (?:after|before)\b"),
    "who": re.compile(r"(?i)\bwho (?:took|shot|filmed) (?:th\w+|my|our) (?:photo|pic|video)"),
    "where": re.compile(r"(?i)\b(?:closest|nearest)\b.*\bhome\b"),
}


@dataclass(frozen=True)
class Particulars:
    text: str  # for the parser
    skip: int = 0
    day: int | None = None
    fewest: bool = False
    age: bool = False


def read_particulars(text: str) -> Particulars:
    text, day, skip = _BEFORE_LAST.sub(r"second to last \1", text), None, 0
    if said := _NTH_DAY.search(text):
        day = ORDINALS.index(said[1].lower()) + 1 if said[1].lower() in ORDINALS else -1
        text = _NTH_DAY.sub("first" if day > 0 else "last", text, count=1)
    if said := _NTH_TIME.search(text):
        skip, text = ORDINALS.index(said[1].lower()), _NTH_TIME.sub("last" if said[2] else "first", text, count=1)
    if re.match(r"(?i)\W*(?:when|where|what year) did\b", text):
        for verb, occasion in _OCCASIONS.items():
            text = verb.sub(occasion, text)
    text, fewest = _FEWEST.subn("most", text)
    text, age = _HOW_OLD.subn("when was", text)
    return Particulars(text, skip, day, bool(fewest), bool(age))


def refined(asked: Plan, said: Particulars) -> Plan:
    """A particular that has no place in the plan makes it unsupported."""
    refused, text = Plan("unsupported", asked.filter), said.text
    if comparison := _comparison(asked, text):
        operation = asked.operation if comparison == "all" else "read"
        unit = asked.unit if asked.unit in ("occasions", "trips", "days") else None
        return Plan(operation, asked.filter, unit, comparison=comparison)
    if asked.operation == "unsupported" or ((beyond := _BEYOND.get(asked.operation)) and beyond.search(text)):
        return refused
    if said.skip:
        parts = [replace(part, skip=said.skip) if _is_a_visit(part) else part for part in conjuncts(asked.filter)]
        if any(map(_is_a_visit, parts)):
            asked = replace(asked, filter=all_of(parts))
        elif asked.order:
            asked = replace(asked, skip=said.skip)
        else:
            return refused
    if said.fewest:
        if asked.extreme != "most":
            return refused
        asked = replace(asked, extreme="fewest")
    is_stay = is_about_places(asked.filter)
    if said.day and is_stay:
        asked = replace(asked, day=said.day)
    elif said.day and said.day > 1:
        return refused
    if said.age:
        return replace(asked, operation="age", unit=None) if asked.operation == "when" else refused
    if asked.operation == "when" and is_stay and _ENDS.search(text):
        return replace(asked, day=-1)
    if asked.operation == "when" and not asked.extreme and (periods := _PERIODS.search(text)):
        return replace(asked, per="year" if periods[1].lower() == "year" else "month", order=None)
    if asked.operation in ("elapsed", "duration") and _SINCE_FIRST.search(text):
        return replace(asked, operation="elapsed", order="first")
    if asked.operation == "where" and asked.order and asked.filter == plan.EVERYTHING and _VISITED.search(text):
        return replace(asked, filter=plan.Away(abroad=asked.unit == "country"))  # home is not visited
    return asked


def alternatives(found: Filter) -> plan.AnyOf | None:
    """The places, people, times or things that it lists."""
    lists = (part for part in conjuncts(found) if isinstance(part, plan.AnyOf) and not is_one_name(part))
    return next((listing for listing in lists if len(set(map(type, listing.parts))) == 1), None)


def _is_a_visit(part: Filter) -> bool:
    return isinstance(part, plan.Around) and part.visit is not None


def _comparison(asked: Plan, text: str) -> Comparison | None:
    if alternatives(asked.filter) is None:
        return None
    text = re.split(r"[.?!] +(?=\w)", text)[-1]  # what was said before the question compares nothing
    if not re.search(r"(?i)\bor\b", text):
        means_all = asked.operation == "exists" or (asked.operation == "who" and re.search(r"(?i)\bboth\b", text))
        return "all" if means_all and re.search(r"(?i)\band\b", text) else None
    said = (way for way, words in _COMPARISONS.items() if re.search(rf"(?i)\b(?:{words})\b(?! than)", text))
    way = next(said, None)
    # "When did we first go to Spain or Italy?" wants a date.
    is_choice = re.match(r"(?i)\W*(?:which|did|do|have|was|were|are)\b", text) or re.search(r"[,:][^,]* or ", text)
    return way if is_choice else None
