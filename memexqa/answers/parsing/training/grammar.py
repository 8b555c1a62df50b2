"""Draws labelled sentences from a file of phrasings, in the format that the head of phrasings.txt describes."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

from memexqa.answers.parsing.labels import HEADS, ROLES, STAND_INS
from vqe.vocabulary import read_vocabulary

PHRASINGS = Path(__file__).with_name("phrasings.txt")
_MACRO = re.compile(r"\$(\w+)")
_PIECE = re.compile(r"\{\w+|\}|\w+=\w+|[^\W_]+(?:'\w+)*|\S")


@dataclass
class Example:
    words: list[str]  # punctuation too
    roles: list[str | None]  # None where it is not known
    labels: dict[str, str]  # a head that is left out is not known

    @property
    def text(self) -> str:
        return " ".join(self.words)

    @property
    def starts(self) -> list[int]:
        return [word.start() for word in re.finditer(r"\S+", self.text)]


@dataclass
class Section:
    labels: str
    weight: float
    templates: list[str] = field(default_factory=list)


class Grammar:
    def __init__(self, text: str, lists: Mapping[str, Sequence[str]]) -> None:
        """`lists` are macros that the file uses without defining them."""
        self.macros = {name: list(values) for name, values in {**_concepts(), **lists}.items()}
        self.sections: list[Section] = []
        for line in re.sub(r"\n +", " ", text).splitlines():
            if macro := re.fullmatch(r"\$(\w+) = (.*)", line):
                self.macros[macro[1]] = [f"({macro[2]})"]
            elif heading := re.fullmatch(r"\[(.*)\] ([\d.]+)", line):
                self.sections.append(Section(heading[1], float(heading[2])))
            elif line and not line.startswith("#"):
                self.sections[-1].templates.append(line)

    def draw(self, chance: Random) -> Example:
        (section,) = chance.choices(self.sections, [section.weight for section in self.sections])
        return self.fill(section, chance.choice(section.templates), chance)

    def fill(self, section: Section, template: str, chance: Random) -> Example:
        example = Example([], [], {head: values[0] for head, values in HEADS.items()})
        roles = ["frame"]
        for piece in _PIECE.findall(self._expanded(f"{section.labels} {template}", chance)):
            if piece.startswith("{"):
                roles.append(piece[1:])
            elif piece == "}":
                roles.pop()
            elif "=" in piece:
                head, value = piece.split("=")
                if value not in HEADS[head]:
                    raise ValueError(f"{piece} is no label, in: {template}")
                example.labels[head] = value
            else:
                example.words.append(piece)
                example.roles.append(roles[-1])
        if len(roles) != 1 or not set(example.roles) <= set(ROLES):
            raise ValueError(f"A role is unknown or left open in: {template}")
        return example

    def _expanded(self, text: str, chance: Random) -> str:
        if (start := text.find("(")) < 0:
            return _MACRO.sub(lambda name: self._expanded(chance.choice(self.macros[name[1]]), chance), text)
        edges = [start, *_bars(text, start)]
        at = chance.randrange(len(edges) - 1)
        parts = text[:start], text[edges[at] + 1 : edges[at + 1]], text[edges[-1] + 1 :]
        return "".join(self._expanded(part, chance) for part in parts)


def _bars(text: str, start: int) -> Iterator[int]:
    """Where each alternative of the bracket at `start` ends."""
    depth = 0
    for mark in re.compile(r"[(|)]").finditer(text, start):
        depth += {"(": 1, ")": -1, "|": 0}[mark[0]]
        if depth == 0 or (depth == 1 and mark[0] == "|"):
            yield mark.start()
        if depth == 0:
            return
    raise ValueError(f"A bracket is left open in: {text}")


def _concepts() -> dict[str, list[str]]:
    """A macro for each section of the concept vocabulary, and one for each stand-in."""
    vocabulary = read_vocabulary()
    macros = {f"linked_{kind}": [word] for kind, word in STAND_INS.items()}
    for name, section in zip(vocabulary.names, vocabulary.sections, strict=True):
        macros.setdefault(section, []).append(name)
    return macros


def roughened(example: Example, chance: Random) -> Example:
    """As people type: without the stops and apostrophes, with a slip of the finger, or with a small word left out."""
    words, roles = list(example.words), list(example.roles)
    if chance.random() < 0.3:
        words = [word.replace("'", "") for word in words]
        dropped = "?.," if chance.random() < 0.4 else "?"
        words = ["" if word in dropped else word for word in words]
    at = chance.randrange(len(words))
    word, slip = words[at], chance.random()
    if slip < 0.22 and len(word) > 3 and word not in STAND_INS.values():
        cut = chance.randrange(1, len(word) - 1)
        words[at] = (
            word[:cut]
            + chance.choice([word[cut + 1] + word[cut], word[cut + 1], word[cut : cut + 2] + word[cut + 1]])
            + word[cut + 2 :]
        )
    elif slip < 0.5 and word.lower() in ("the", "a", "of", "my", "our", "i", "we", "do", "are", "is"):
        words[at] = ""
    kept = [at for at, word in enumerate(words) if word]
    return Example([words[at] for at in kept], [roles[at] for at in kept], example.labels) if kept else example
