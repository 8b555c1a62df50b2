"""The words by which a question gives away its operation and its unit.

Patterns read a clause's frame: its folded words, with "_" for each word of a name or a time.
"""

import re

from memexqa.search import wording
from memexqa.search.plan import Operation, Unit

TRIPS = "|".join(sorted(wording.TRIP_WORDS))
_PHOTOS = "|".join(sorted(wording.PHOTO_WORDS))
_ORDERS = "|".join(["most", *sorted(wording.FIRST_WORDS | wording.LAST_WORDS)])
_PLACES = "city|cities|country|countries|towns?|places?|location|destination"
_LINKS = "i|we|ive|of|on|in|for|after|before|visited|_"
_ASKING = r"\b(?:what|whats|which|list|name)\b(?: (?:is|was|were|are|the|all|of|my|our))* (?:\w+ ){0,2}"
_POLITE = re.compile(
    r"^(?:(?:so|and|hey|ok|okay|please|just|now) )*"
    r"(?:(?:can|could|would|will|do) you (?:please |happen to )?(?:(?:know|remember|recall|see)\b)?|any idea|"
    r"i (?:wonder|forget|forgot)|(?:i )?(?:cant|dont) (?:remember|recall)|"
    r"(?:i would|id) like to know|i (?:want|need) to know)? ?"
    r"(?:(?:tell|remind) me(?: of)?|check|confirm|state|identify|let me know|(?:find|work|figure) out)? ?"
)

# The earliest in a clause decides, so "photos where Maya smiles" asks for photos.
_PLAIN: list[tuple[Operation, str]] = [
    ("duration", r"\bhow (?:long|much time)\b"),
    (
        "count",
        r"\bhow (?:many|often|frequently)\b|\b(?:number|tally|count|total) (?:of|for)\b"
        r"|^(?:count|tally|total|add up|tot up)\b",
    ),
    ("when", rf"\bwhens?\b(?! (?:i|we|_)\b)|{_ASKING}(?:dates?|day|year|month|time|occasion)\b|\bdate of\b"),
    ("where", rf"\bwheres?\b|\bwhereabouts\b|{_ASKING}(?:{_PLACES})\b|^the (?:{_PLACES}) (?:of|in which|where)\b"),
    ("who", rf"\bwho[ms]?\b|{_ASKING}(?:people|person|friends?|companions?|relatives?)\b"),
    ("exists", r"^(?:did|do|does|have|has|had|is|are|was|were|am|ever|if|whether)\b"),
]
# Tried in order, and only when no clause has one of those.
_TERSE: list[tuple[Operation, str]] = [
    ("duration", r"\b(?:length|duration)\b"),
    (
        "count",
        rf"\b(?:{_PHOTOS}|{TRIPS}|days?) (?:count|total|tally)\b|\b(?:count|total)$|^(?:times|days) (?:\w+ ){{0,3}}_",
    ),
    ("when", r"^when\b|\bwhen$|\bdate$|\bthe date\b|^date\b|\bhow far back\b"),
    ("where", rf"^(?:(?:give me|all|the|every|a|list|next|of) )*(?:{_PLACES}) (?:{_LINKS})\b"),
    ("where", r"\b(?:cit(?:y|ies)|countr(?:y|ies)|location)(?: list)?$|\bthe countries\b"),
    ("who", r"^(?:the )?(?:people|companions|names) (?:on|in|from|with)\b.*_"),
    ("when", r"^(?:the |my |our )?(?:last|first|latest|most recent) (?:time|visit|trip)\b"),
    ("when", rf"^(?:what|whats|which) (?:is |was )?(?:the|my|our) (?:{_ORDERS})\b.*\b(?:{_PHOTOS})\b"),
    ("exists", r"^(?:got )?any\b|\byes or no\b"),
    ("what", r"\b(?:what|whats|which|why|how)\b"),
]
_UNITS: list[tuple[Unit, str]] = [
    ("items", _PHOTOS),
    ("days", "days?|dates"),
    ("trips", "trips?|holidays|vacations|journeys"),
    ("occasions", "times|often|frequently|occasions|visits?|stays"),
    ("cities", "cities|towns|places|destinations|(?:every|each) (?:city|town|place)"),
    ("countries", "countries|(?:every|each) country|country list"),
    ("people", "people|persons|friends"),
]


def find_operation(frames: list[str], asked: bool) -> tuple[Operation, int, str]:
    """The operation, which clause asks for it, and that clause from its cue on. Later clauses are tried first."""
    clauses = [(number, _POLITE.sub("", frame)) for number, frame in enumerate(frames)][::-1]
    for number, frame in clauses:
        cues = [
            (found.start(), rank, name) for rank, (name, cue) in enumerate(_PLAIN) if (found := re.search(cue, frame))
        ]
        if cues:
            at, _, operation = min(cues)
            if operation == "count" or _opens(frame[:at].split(), asked, frame[at:]):
                return operation, number, frame[at:]
    for operation, cue in _TERSE:
        for number, frame in clauses:
            if (found := re.search(cue, frame)) and (
                operation not in ("what", "duration") or asked or _is_named(frame, found)
            ):
                return operation, number, frame
    return "show", len(frames) - 1, ""


def find_unit(frame: str, among: tuple[Unit, ...] | None = None) -> Unit | None:
    matches = ((re.search(rf"\b(?:{cue})\b", frame), unit) for unit, cue in _UNITS if among is None or unit in among)
    return min(((match.start(), unit) for match, unit in matches if match), default=(0, None))[1]


def _is_named(frame: str, cue: re.Match[str]) -> bool:
    """Without a question mark, a vague cue has to open the clause or follow a name: "Lisbon trip length"."""
    return frame[: cue.start()] in ("", "the ") or "_" in frame[: cue.start()]


def _opens(lead: list[str], asked: bool, rest: str) -> bool:
    """Whether a cue after `lead` asks, rather than opens a relative clause as in "a man who is fishing"."""
    if lead and lead[-1] in wording.PHOTO_WORDS | {"from", "ones"}:
        return asked and " " not in rest
    return asked or all(word == "_" or word in wording.QUESTION for word in lead)
