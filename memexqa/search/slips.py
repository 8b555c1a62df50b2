"""Finds the name that was meant by one typed with a slip."""

from collections.abc import Iterable

from memexqa.search.names import Names
from vqe.sentences import sentence_encoder
from vqe.vocabulary import read_vocabulary

SHORTEST = 4  # letters; Tim is no slip for Tom


def meant_name(said: str, known: Iterable[str], names: Names) -> str | None:
    """The only one of `known` that is a letter away from `said`, unless that means something as it stands."""
    if len(said) < SHORTEST or not said.replace(" ", "").isalpha():
        return None
    near = [name for name in known if name[:1] == said[0] and len(name) >= SHORTEST and _one_slip_apart(said, name)]
    if len(near) != 1 or read_vocabulary().find(said) is not None or is_word(said) or names.is_written(said):
        return None
    return near[0]


def is_word(said: str) -> bool:
    """Whether it is among the 20,000 words and names that the sentence model knows whole."""
    return " " not in said and sentence_encoder().tokenizer.token_to_id(said) is not None


def _one_slip_apart(one: str, other: str) -> bool:
    """A letter added, dropped, changed or moved: leaving at most one out of each makes them equal."""
    return abs(len(one) - len(other)) <= 1 and not _shortenings(one).isdisjoint(_shortenings(other))


def _shortenings(word: str) -> set[str]:
    return {word[:at] + word[at + 1 :] for at in range(len(word) + 1)}
