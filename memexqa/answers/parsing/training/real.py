"""Labels for real questions, which come with answers only. They follow from how a question opens and from the kind of
its answer, so whatever those do not settle is left unknown."""

import json
import re
from pathlib import Path

from memexqa.answers.parsing.labels import HEADS
from memexqa.answers.parsing.training.grammar import Example
from memexqa.search.times.periods import MONTHS
from memexqa.search.wording import is_function_word
from vqe.words import word_set

_TIME = re.compile(rf"\b(?:in|on|from) (?:(?:{'|'.join(MONTHS)}|fall|summer|spring|winter) (?:\d\d? )?)?\d{{4}}\b")
# The first that fits gives the labels.
_OPENINGS = {
    r"when |what was the (?:last|first) time": {"operation": "when"},
    r"where ": {"operation": "where"},
    r"whom? ": {"operation": "who"},
    r"how many times": {"operation": "count", "unit": "occasions"},
    r"how many .* did we (?:attend|go to)\b": {"operation": "count", "unit": "occasions"},
    r"how many (?!photos|pictures|days|trips)": {"operation": "look"},
    r"what colou?rs? |what .*\b(?:wear|wearing|hold|holding)\b": {"operation": "look"},
    r"what (?:did we do|were we doing|happened)\b": {"operation": "what"},
    r"what .*\b(?:do|doing)\b|what (?:was|were) (?:on|in|behind|under|next)\b": {"operation": "look"},
    r"what (?!age)": {"operation": "read"},
}
_ASKED_FOR = word_set("color colour colors kind kinds type types wear wearing hold holding doing attend held celebrate")


def read_real_questions(path: Path) -> list[Example]:
    """`path` holds a list of objects with a "question"."""
    questions = dict.fromkeys(_TIME.sub("2020", row["question"]) for row in json.loads(path.read_bytes()))
    return list(filter(None, map(_labelled, questions)))


def _labelled(question: str) -> Example | None:
    said = question.lower()
    labels = next((labels for opening, labels in _OPENINGS.items() if re.match(opening, said)), None)
    if labels is None:
        return None
    order = re.search(r"\b(first|last)\b", said)
    known = {head: values[0] for head, values in HEADS.items()} | {"order": order[1] if order else "none"} | labels
    if re.search(
        r"\b(?:before|after|during|trip|travel|go|oldest|most|best|country|city|home|leave|end|second|third)\b", said
    ):
        known = labels | {"refers": "none"} | ({"order": order[1]} if order else {})
    words = re.findall(r"[^\W_]+(?:'\w+)*|\S", question)
    things = [at for at, word in enumerate(words) if word.isalnum() or "'" in word if _is_thing(word.lower())]
    if not things or re.search(r"\b(?:it|that|this|they|he|she|there)\b", said):
        del known["refers"]  # it was asked of an album that the asker had open
    # A small word between two things may be part of one.
    roles = [
        "thing" if at in things else None if things and things[0] < at < things[-1] else "frame"
        for at in range(len(words))
    ]
    # A capital may mark someone or something.
    return Example(
        words, [None if at in things and words[at].istitle() else role for at, role in enumerate(roles)], known
    )


def _is_thing(word: str) -> bool:
    return not (is_function_word(word) or word in _ASKED_FOR)
