"""Decides, from the index alone, whether a question is worth a reader's time."""

import re

from memexqa.answers.operations import Finding
from memexqa.answers.reading.gathering import OWN_WORDS, WORDED, Gathering
from memexqa.search import plan
from vqe.calibration import SURE

_OPEN = ("read", "look", "what")
# The network knows no order of events but "first" and "last".
_ANCHORED = re.compile(r"(?i)\b(?:before|after|since|until|between)\b")
_WHO_WAS_THERE = re.compile(
    r"\bwho(?: else)?(?:'s| (?:was|were|is|are|came|went|attended|joined|did (?:i|we)))\b(?! \w+ing)"
)


def is_settled(asked: plan.Plan) -> bool:
    """Whether the question is about the catalog itself, so that no words can add to what was computed."""
    is_tally = asked.extreme or asked.per or asked.unit not in (None, "occasions", "people", "country")
    return bool(is_tally) or asked.operation not in (*_OPEN, "when", "where", "who", "count")


def words_may_answer(gathering: Gathering, computed: Finding) -> bool:
    asked = gathering.asked
    is_anchored = asked.operation in ("when", "count") and _ANCHORED.search(gathering.question.text)
    if is_anchored or not any(map(gathering.has, WORDED)):
        return False
    if asked.operation in ("when", "where") and asked.filter == plan.EVERYTHING:
        if asked.operation == "where" and computed.value is None and not gathering.question.topic:
            return True  # "Where did we go?" of photos without positions, whose albums may say
        # The plan has made nothing of the question's words, yet a caption may hold them.
        return bool(gathering.mentions(gathering.question, OWN_WORDS).any())
    if computed.value and not _may_be_bettered(gathering, computed):
        return False
    if asked.operation in ("when", "count") and gathering.question.kind != "number" and not plan.ranks(asked.filter):
        return False  # "When were we in Oslo?" is about where the photos were taken, whatever a caption dreams of
    worded = gathering.holding(*WORDED) & gathering.allowed
    if asked.operation == "what" and computed.value:
        return bool((worded & gathering.holding("caption", "speech")).any())
    if asked.operation in _OPEN or not gathering.subject.topic:
        return bool(worded.any())
    # Talk of a thing, or its name on a sign, does not show when, where or how often it was seen.
    if asked.operation != "who":
        return bool(gathering.mentions(gathering.subject, OWN_WORDS)[worded].any())
    # The plan drops verbs such as "visited", which a caption may use of the very person who is wanted.
    wanted = gathering.subject if _asks_company(gathering) else gathering.question
    return bool(gathering.mentions(wanted)[worded].any())


def _asks_company(gathering: Gathering) -> bool:
    return bool(_WHO_WAS_THERE.search(gathering.question.text.lower()))


def _may_be_bettered(gathering: Gathering, computed: Finding) -> bool:
    """A town may have a venue in it, and a caption may say which of the people in a photo did what."""
    operation = gathering.asked.operation
    if operation in _OPEN or not plan.ranks(gathering.asked.filter):
        return operation in _OPEN
    if operation == "who":
        return not _asks_company(gathering)
    return operation == "where"


def pixels_may_answer(gathering: Gathering, so_far: Finding) -> bool:
    """A name, a date or a place is never taken from a picture reader, which would make one up."""
    operation, kind = gathering.asked.operation, gathering.question.kind
    is_open = so_far.value is None or so_far.confidence < SURE
    if operation == "look" or kind == "colour":
        return is_open and kind not in ("name", "when", "where", "who", "times")
    is_unanswered = so_far.value is None and (operation, kind) in (("read", "what"), ("count", "number"))
    return is_unanswered and gathering.asked.unit is None and bool(len(gathering.found.sure))
