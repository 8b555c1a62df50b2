"""A question as the readers see it: whole, and with no parser."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import takewhile
from typing import Literal

import numpy as np

from memexqa.answers.reading.meanings import meanings
from memexqa.search.kept import unshared_property
from vqe.words import STOP_WORDS, stem, word_set, words

FUNCTION_WORDS = STOP_WORDS | word_set(
    "i we you he she they me us him them what when where who whom whose which why how do does did done has have had "
    "am been being will would can could should there here then than so but if not no yes also too very just really "
    "all any each every many much more most other else about into out up down over off after before while during "
    "around near behind next under through because"
)
# They say what kind of answer is wanted, and nothing of where to find it.
_ASKING = word_set(
    "last first time times kind type sort name go went see saw seen take took taken get got photo photos picture "
    "pictures photographed shown happen happened place recently latest"
)
COLOURS = ("red", "orange", "yellow", "green", "blue", "purple", "pink", "brown", "black", "white", "grey")
_SHADES = word_set("gray gold golden silver beige cream tan navy teal turquoise maroon burgundy crimson violet lilac")

Kind = Literal["times", "number", "when", "colour", "who", "where", "doing", "name", "what"]
# In order: "how many times" is no plain "how many".
_KINDS: dict[Kind, str] = {
    "times": r"how (?:many (?:\w+ )?(?:times|occasions|days)|often)",
    "number": r"how many",
    "when": r"(?:^|[.?!,] ?)when (?!does|do\b|is|are|will|should|can)|when\W*$"
    r"|^\W*what (?:was|is) the (?:last|first) time"
    r"|(?:what|which) (?:was the |is the )?(?:date|day|month|year)\b",
    "colour": r"(?:what|which) (?:\w+ ){0,4}colou?rs?\b",
    "who": r"\bwho(?:m|se)?\b",
    "where": r"\bwhere\b|(?:what|which) (?:city|town|state|country|place|location)\b",
    "doing": r"\bwhat\b.* (?:do|doing|happen(?:ed|ing)?)\b|what (?:was the )?(?:event|occasion|activity)",
    "name": r"\b(?:name|named|called|brand)\b",
    "what": r"\b(?:what|which|how|why)\b",
}
_FOCUS = re.compile(
    r"\b(?:(?:kinds?|types?|sorts?|name|brand) of|how many|what|which) (?:the |that |this )?(?=((?:\w+ ?){1,3}))"
)


@lru_cache(maxsize=1 << 14)
def roots(text: str) -> tuple[str, ...]:
    """Of the words that carry meaning; the same for "hike", "hiked" and "hiking"."""
    return tuple(dict.fromkeys(_root(word) for word in words(text) if word not in FUNCTION_WORDS))


def _root(word: str) -> str:
    bare = re.sub(r"(?<=\d)(?:st|nd|rd|th)$|(?<=\w{3})(?:ing|ed|e)$", "", stem(word))
    return re.sub(r"([a-z])\1$", r"\1", bare)


def names_a_colour(text: str) -> bool:
    return any(word in COLOURS or word in _SHADES for word in words(text))


def spellings(word: str) -> set[str]:
    """The stems under which the inverted index may hold a word's root."""
    if (root := _root(word)).isdecimal():
        return {root + ending for ending in ("", "st", "nd", "rd", "th")}
    return {stem(word), *(stem(root + ending) for ending in ("", "e", "ed", "ing", f"{root[-1]}ed", f"{root[-1]}ing"))}


@dataclass(frozen=True)
class Question:
    text: str

    @unshared_property
    def vector(self) -> np.ndarray:
        return meanings([self.text])[0]

    @unshared_property
    def topic(self) -> tuple[str, ...]:
        """The words that evidence would hold."""
        return tuple(word for word in words(self.text) if word not in FUNCTION_WORDS and word not in _ASKING)

    @unshared_property
    def roots(self) -> tuple[str, ...]:
        return roots(" ".join(self.topic))

    @unshared_property
    def kind(self) -> Kind:
        """Of the answer that it wants. The sentence that asks decides, and in it the first question word."""
        asking = [part for part in re.split(r"(?<=[.?!]) ", self.text.lower()) if re.search(r"\b(?:wh|how)", part)]
        said = asking[-1] if asking else ""
        found = {kind: match.start() for kind, cue in _KINDS.items() if (match := re.search(cue, said))}
        first: Kind = min(found, key=found.__getitem__) if found else "what"
        return "name" if first == "what" and "name" in found else first

    @unshared_property
    def focus(self) -> str:
        """The word for what is wanted: "hotel" in "the name of that amazing hotel". Empty if there is none."""
        for match in reversed(list(_FOCUS.finditer(" ".join(words(self.text))))):
            if named := list(takewhile(lambda word: word not in FUNCTION_WORDS, match[1].split())):
                return named[-1]
        return ""

    @unshared_property
    def order(self) -> int:
        """1 if it asks for the latest occasion, -1 for the first."""
        said = set(words(self.text))
        return bool(said & {"last", "latest", "recent", "recently"}) - bool(said & {"first", "earliest"})
