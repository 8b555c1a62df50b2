"""Works out what a question asks for: an operation, its unit and its order, over a filter."""

import re
from datetime import date

from msgspec.structs import replace

from memexqa.answers.beyond import is_beyond_computing
from memexqa.answers.cues import TRIPS, find_operation, find_unit
from memexqa.answers.subject import clauses, read_subject
from memexqa.search import plan, wording
from memexqa.search.language import compile_query
from memexqa.search.names import Names
from memexqa.search.plan import Filter, Operation, Order, Plan, Unit, all_of
from memexqa.search.sentence import read_conditions, read_sentence
from memexqa.search.tokens import Tokens

_FIRST = re.compile(rf"\b(?:{'|'.join(wording.FIRST_WORDS)}|(?:start|begin|began)(?:ed)? \w+ing|how far back)\b")
_LAST = re.compile(rf"\b(?:{'|'.join(wording.LAST_WORDS)}|previous|ago|since)\b")
_LASTED = re.compile(rf"(_|\b(?:{TRIPS}|it)) last\b")
_REFERS_BACK = re.compile(
    r"\b(?:that|those|them|it|then)(?: taken)?$|(?<!are )(?<!is )\bthere$"
    r"|\b(?:that|those|the same) (?:trip|day|time|photos?|pictures?)\b"
)
_GOING = re.compile(rf"\b(?:go|went|gone|travel\w*|{TRIPS})\b")
_TRIP = re.compile(rf"\b(?:{'|'.join(wording.TRIP_WORDS - {'visit', 'stay'})})\b")  # those two are verbs as well
_ABOUT_HOME = re.compile(r"\b(?:(?:i|we) live|(?:is|was|wheres)(?: my| our)? home)(?: _)*$")
_IN_TOTAL = re.compile(r"\b(?:total|altogether|overall|have (?:i|we) spent)\b")
_LEAVING = re.compile(r"\b(?:(?:come|get|fly|go) (?:back|home) from|return from|leave)\b")
_AFTER = re.compile(r"\b(?:after(?:wards?)?|next|follow(?:ed|ing)|subsequent)\b")
_BEFORE = re.compile(r"\b(?:before|prior|preced(?:ed|ing))\b")


def understand(question: str, names: Names, today: date, subject: Filter | None = None) -> Plan:
    """`subject` is what the last answer in the conversation was about."""
    tokens = Tokens(question)
    conditions, spans = read_conditions(tokens, names, today), clauses(tokens)
    frames = [" ".join("_" if token.claimed else token.word for token in tokens[start:end]) for start, end in spans]
    operation, number, cue = find_operation(frames, asked="?" in question)
    frame = " ".join(frames)
    if operation == "show" and (query := compile_query(question, names, today)):
        return Plan("show", query)
    if operation == "show" and not _asks_for_one_occasion(frame):
        return Plan("show", read_sentence(question, names, today))

    (start, end), asking, unit = spans[number], frames[number], _unit(operation, cue, frame)
    # Chat may run into the question with no stop between: "clearing out my phone how many photos..."
    start = end - len(cue.split()) if operation == "count" and cue.startswith("how ") else start
    if unit == "people" or operation == "who":
        _claim_first(tokens, start, ("people", "persons", "person", "friends"))  # it names the answer, not a picture
    if operation == "where" and _ABOUT_HOME.search(asking) and _claim_first(tokens, start, ("live", "home")):
        return Plan("where", all_of([plan.AtHome(), *conditions]), order="last")
    if subject is not None and _REFERS_BACK.search(asking):
        conditions.insert(0, subject)
    content = read_subject(tokens, (start, end), anchored=bool(conditions))
    if operation == "where" and not content and unit not in ("cities", "countries"):
        conditions = [_next_trip(condition, frame) for condition in conditions]
    asked = _refined(Plan(operation, all_of([*content, *conditions]), unit), asking, frame)
    return Plan("what", all_of(conditions)) if is_beyond_computing(asked, cue, tokens) else asked


def _refined(asked: Plan, asking: str, frame: str) -> Plan:
    """Settles the order, and the readings that depend on the filter. `asking` is the frame of the clause that asks."""
    operation, found, unit = asked.operation, asked.filter, asked.unit
    kinds = {type(part) for part in plan.conjuncts(found)}
    if (operation == "duration" or unit == "days") and re.search(r"\b(?:ago|since)\b", asking):
        operation, unit = "elapsed", None
    elif operation == "duration" or (unit == "days" and not plan.ranks(found) and _is_about_a_stay(frame, kinds)):
        operation, unit = "duration", "days" if _IN_TOTAL.search(asking) else None
    order = _order(_LASTED.sub(r"\1", asking) if operation == "duration" else asking)
    order = order or (None if operation in ("count", "exists") else _order(_LASTED.sub(r"\1", frame)))
    if operation == "when" and plan.InPlace in kinds and _LEAVING.search(asking):
        order = order or "last"
    if any(isinstance(part, plan.Around) and part.one_trip for part in plan.conjuncts(found)):
        order = None
    elif plan.InPlace not in kinds and (unit == "trips" or _is_about_travel(operation, unit, asking, found)):
        found = all_of([found, plan.Away()])
    return Plan(operation, found, unit, order)


def _claim_first(tokens: Tokens, start: int, among: tuple[str, ...]) -> bool:
    """Claims the first meaningful word from `start` on, if it is among these."""
    first = next((t for t in tokens[start:] if not (t.claimed or wording.is_function_word(t.word))), None)
    if first is None or first.word not in among:
        return False
    first.claimed = True
    return True


def _asks_for_one_occasion(frame: str) -> bool:
    """ "My latest photos of Maya" does; "a boy on his first day of school" only describes a picture."""
    said = frame.split()
    return _order(frame) is not None and bool((wording.PHOTO_WORDS | wording.TRIP_WORDS).intersection(said))


def _unit(operation: Operation, cue: str, frame: str) -> Unit | None:
    if operation == "count":
        return find_unit(cue) or find_unit(frame, ("items", "occasions", "trips"))
    if operation == "where":
        return find_unit(frame, ("cities", "countries")) or ("country" if re.search(r"\bcountry\b", frame) else None)
    return None


def _order(frame: str) -> Order | None:
    return "first" if _FIRST.search(frame) else "last" if _LAST.search(frame) else None


def _next_trip(condition: Filter, frame: str) -> Filter:
    """Nobody asks where they were in a city that they name: they want the trip next to that one."""
    if isinstance(condition, plan.InPlace) and (_AFTER.search(frame) or _BEFORE.search(frame)):
        condition = plan.Around("after" if _AFTER.search(frame) else "before", condition)
    return replace(condition, one_trip=True) if isinstance(condition, plan.Around) else condition


def _is_about_a_stay(frame: str, kinds: set[type]) -> bool:
    """ "How many days was the trip" is a length; "on how many days" counts those with photos."""
    counts = re.search(r"\bon how many\b|\b(?:different|distinct|separate)\b", frame)
    return not counts and bool(plan.InPlace in kinds or _TRIP.search(frame))


def _is_about_travel(operation: Operation, unit: Unit | None, frame: str, found: Filter) -> bool:
    going = operation == "where" and unit not in ("cities", "countries")
    return not plan.ranks(found) and bool((_GOING if going else _TRIP).search(frame))
