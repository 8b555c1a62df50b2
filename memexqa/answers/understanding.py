"""Works out what a question asks for: the operation, its unit and its order, over the sentence's filter."""

import re
from datetime import date

from memexqa.search import plan, wording
from memexqa.search.names import Names
from memexqa.search.plan import Filter, Operation, Order, Plan, Unit, all_of
from memexqa.search.sentence import read_sentence

# All patterns read a `Reading.frame`, in which "_" stands for each word of a name or a time.
_POLITE = re.compile(
    r"\b(?:(?:can|could|would|will|do) you (?:please )?(?:tell|remind|know|remember|recall|check|see)|tell|remind|"
    r"i wonder|(?:i would|id) like to know|i want to know)(?: me)?\b"
)
_PHOTOS = "|".join(wording.PHOTO_WORDS)
_TRIPS = "|".join(wording.TRIP_WORDS)
_PLACES = "city|cities|country|countries|towns?|places?|location|destination"
_SHOW = "(?:please |can you |could you )?(?:show|find|search|look for|display|get|give me)"
_ASKING = r"\b(?:what|whats|which|list|name)\b(?: (?:is|was|were|are|the|all|of|my|our|other|different|exact|name))* "
_CUES: list[tuple[Operation, str]] = [
    ("duration", rf"\bhow (?:long|much time)\b|\b(?:length|duration) of\b.*(?:_|\b(?:{_TRIPS})\b)"),
    (
        "count",
        r"\bhow (?:many|often|frequently)\b|\b(?:number|tally|total) of\b|(?:^|\. )(?:count|total)\b|\bcount$",
    ),
    ("when", rf"\bwhens?\b|{_ASKING}(?:\w+ ){{0,2}}(?:dates?|day|year|month|time|occasion)\b|\bdate of\b"),
    ("where", rf"\bwheres?\b|\bwhereabouts\b|{_ASKING}(?:\w+ ){{0,2}}(?:{_PLACES})\b"),
    ("who", rf"\bwho[ms]?\b|{_ASKING}(?:people|person|friends?|companions?|relatives?)\b"),
    ("show", rf"(?:^|\. ){_SHOW}\b(?!(?: me| out| the)* (?:when|where|who|how|what|which|if|date|number|count)\b)"),
    ("exists", r"(?:^|\. )(?:did|do|does|have|has|had|is|are|was|were|am|any|ever|if|whether)\b"),
    ("when", r"(?:^|\. )(?:the |my |our )?(?:last|first|latest|most recent) (?:time|visit|trip)\b"),
    ("what", r"\b(?:what|whats|which|why|how)\b"),
]
_UNITS: list[tuple[Unit, str]] = [
    ("items", _PHOTOS),
    ("days", "days|dates"),
    ("trips", "trips|holidays|vacations|journeys"),
    ("occasions", "times|often|frequently|occasions|visits|stays"),
    ("cities", "cities|towns|places|destinations"),
    ("countries", "countries"),
    ("people", "people|persons|friends"),
]
_FIRST = re.compile(rf"\b(?:{'|'.join(wording.FIRST_WORDS)})\b")
_LAST = re.compile(r"(?<!it )\b(?:last|latest|newest|recent|recently|previous|ago|since)\b")
_LASTED = re.compile(rf"(_|\b(?:{_TRIPS}|it)) last\b")
_REFERS_BACK = re.compile(
    r"\b(?:that|those|them|it|then)(?: taken)?$|(?<!are )(?<!is )\bthere$"
    r"|\b(?:that|those|the same) (?:trip|day|time|photos?|pictures?)\b"
)
_GOING = re.compile(rf"\b(?:go|went|gone|travel\w*|{_TRIPS})\b")
_TRIP = re.compile(rf"\b(?:{'|'.join(wording.TRIP_WORDS - {'visit', 'stay'})})\b")  # those two are verbs as well


def understand(question: str, names: Names, today: date, subject: Filter | None = None) -> Plan:
    """`subject` is what the last answer in the conversation was about."""
    reading = read_sentence(question, names, today, question=True)
    frame = " ".join(_POLITE.sub(".", reading.frame).split())
    operation, at = _operation(frame, asked="?" in question)
    if operation == "show" and not _order(frame):
        return Plan("show", read_sentence(question, names, today).filter)
    found = reading.filter
    if subject is not None and _REFERS_BACK.search(frame):
        found = all_of([subject, found])
    unit = _unit(frame[at:]) or (_unit(frame) if operation == "count" else None)
    kinds = {type(part) for part in plan.conjuncts(found)}
    if operation == "count" and unit == "days" and not plan.ranks(found) and _is_about_a_stay(frame, kinds):
        operation = "duration"
    order = _order(_LASTED.sub(r"\1", frame) if operation == "duration" else frame)
    if plan.AdjacentTrip in kinds:
        order = None
    elif plan.InPlace not in kinds and (unit == "trips" or _is_about_travel(operation, unit, frame, found)):
        found = all_of([found, plan.Away()])
    if operation == "where" and re.search(r"\bcountry\b", frame):
        return Plan(operation, found, "country", order)
    if operation == "duration" and re.search(r"\b(?:ago|since)\b", frame):
        return Plan("elapsed", found, order=order)
    return Plan(operation, found, unit, order)


def _operation(frame: str, asked: bool) -> tuple[Operation, int]:
    """The earliest cue decides, so "photos where Maya smiles" asks for photos. Later sentences are tried first."""
    starts = [0, *(found.start() for found in re.finditer(r"\. ", frame))]
    for start in reversed(starts):
        cues = [
            (found.start(), rank, name)
            for rank, (name, cue) in enumerate(_CUES)
            if (found := re.compile(cue).search(frame, start))
        ]
        if cues:
            at, _, operation = min(cues)
            lead = frame[start:at].split()
            # A question word deep inside a plain phrase is a relative one: "a man who is fishing".
            opens = not wording.PHOTO_WORDS.intersection(lead) and all(w in "._" or w in wording.QUESTION for w in lead)
            if opens or asked or operation == "count":
                return operation, at
    return "show", 0


def _unit(frame: str) -> Unit | None:
    found = [(match.start(), unit) for unit, pattern in _UNITS if (match := re.search(rf"\b(?:{pattern})\b", frame))]
    return min(found)[1] if found else None


def _order(frame: str) -> Order | None:
    return "first" if _FIRST.search(frame) else "last" if _LAST.search(frame) else None


def _is_about_a_stay(frame: str, kinds: set[type]) -> bool:
    """ "How many days was the trip" is a length; "on how many days" and "in total" count days."""
    counts = re.search(r"\bon how many\b|\b(?:different|distinct|separate|total|altogether|have)\b", frame)
    return not counts and bool(plan.InPlace in kinds or _TRIP.search(frame))


def _is_about_travel(operation: Operation, unit: Unit | None, frame: str, found: Filter) -> bool:
    if plan.ranks(found):
        return False
    return bool((_GOING if operation == "where" and unit not in ("cities", "countries") else _TRIP).search(frame))
