"""What the parser tells of a sentence, and of each of its words."""

from dataclasses import dataclass

# The first value of each is what a sentence has when it says nothing of the kind.
HEADS = {
    name: tuple(values.split())
    for name, values in {
        # "same" keeps the last question's. "unsupported" is a question that no plan can say.
        "operation": "show when elapsed where who what count duration exists age read look unsupported same remember"
        " forget recall",
        "unit": "none items days occasions trips cities country countries people nights weeks months years",
        "order": "none first last most fewest longest shortest furthest best",
        "per": "none year month",
        # How the time asked about lies to the words whose role is "anchor", or to the last answer.
        "relation": "none before after during same_day same_trip day_before day_after week_before week_after"
        " trip_before trip_after",
        "visit": "none first last",  # of "our last trip" and "my first visit", as against the last sighting
        "scope": "none away abroad home",
        "day": "none first last",  # of a stay, from which a word whose role is "day" counts
        # Of the things and their rivals: "Rome or Nice", "more than", "both", "between".
        "comparison": "none all earlier later more fewer longer shorter apart",
        "bound": "none over at_least exactly at_most under",  # how a count or a length must lie to the amount
        # "where was that?", "only with Maya", "what about Rome?"
        "refers": "none that narrow swap",
    }.items()
}
# A "thing" is what is asked about, and so is "someone", whose name was not linked. A "name" is who a statement is
# about. "nth" tells which of several times: "third", "penultimate". "frame" is everything else, chat included.
ROLES = ("frame", "thing", "anchor", "name", "age", "amount", "someone", "rival", "nth", "day")
# The parser reads these in place of the names and times that were linked, so it cannot depend on how they are spelled.
STAND_INS = {"person": "Mary", "place": "Paris", "time": "2020"}


@dataclass(frozen=True)
class Parse:
    labels: dict[str, str]  # by head
    certainty: dict[str, float]
    roles: list[str]  # by word
    frame_chances: list[float]
