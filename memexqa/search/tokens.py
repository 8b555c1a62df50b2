"""A sentence as words that the readers of times, names and places claim one after another."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from vqe.words import words

_TOKEN = re.compile(r"[^\W_](?:[^\W_]|[\u0300-\u036f]|['’](?=\w))*")
_BREAK = re.compile(r"[.?!;:]")


@dataclass
class Token:
    start: int
    end: int
    text: str
    word: str  # folded, without a possessive
    opens: bool  # the first word of a sentence
    claimed: bool = False
    is_place: bool = False  # the last word of a place's name

    @property
    def is_name(self) -> bool:
        """Whether its capital marks a proper name."""
        return self.text[0].isupper() and not self.opens and self.word != "i"


class Tokens(list[Token]):
    def __init__(self, text: str) -> None:
        self.text = text
        for found in _TOKEN.finditer(text):
            opens = not self or bool(_BREAK.search(text, self[-1].end, found.start()))
            self.append(Token(found.start(), found.end(), found[0], " ".join(words(found[0])), opens))

    def word_at(self, at: int) -> str:
        return self[at].word if 0 <= at < len(self) else ""

    def key(self, start: int, end: int) -> tuple[str, ...]:
        return tuple(word for token in self[start:end] for word in token.word.split())

    def written(self, start: int, end: int) -> str:
        return self.text[self[start].start : self[end - 1].end]

    def free_spans(self, longest: int, shortest: int = 1) -> Iterator[tuple[int, int]]:
        """Runs of unclaimed words, the longest first. Claims made meanwhile count."""
        for length in range(min(longest, len(self)), shortest - 1, -1):
            for start in range(len(self) - length + 1):
                if not any(token.claimed for token in self[start : start + length]):
                    yield start, start + length

    def claim(self, start: int, end: int) -> None:
        for token in self[start:end]:
            token.claimed = True

    def free_runs(self) -> list[tuple[int, int]]:
        """What is left, split at claims and at the ends of sentences."""
        runs: list[tuple[int, int]] = []
        for at, token in enumerate(self):
            if not token.claimed:
                continues = bool(runs) and runs[-1][1] == at and not token.opens
                runs.append((runs.pop()[0] if continues else at, at + 1))
        return runs
