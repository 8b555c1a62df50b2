"""Reads WordNet 3.0's database files (see its wndb manual page), and compares nouns. Only rebuilding needs them."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path

from vqe.vocabulary import Vocabulary

# The lexicographer files in which a section's concepts are looked for, since a name's first sense may be another.
_ACT, _ANIMAL, _ARTIFACT, _BODY, _MESSAGE, _EVENT, _FOOD, _GROUP, _PLACE = 4, 5, 6, 8, 10, 11, 13, 14, 15
_TOPS, _OBJECT, _PERSON, _PHENOMENON, _PLANT, _TIME = 3, 17, 18, 19, 20, 28
KINDS = {
    "people": {_TOPS, _PERSON, _GROUP, _BODY},
    "animals": {_TOPS, _ANIMAL},
    "plants": {_TOPS, _PLANT},
    "food": {_TOPS, _FOOD},
    "scenes": {_ARTIFACT, _PLACE, _OBJECT, _PHENOMENON},
    "activities": {_ACT},
    "occasions": {_ACT, _EVENT, _GROUP, _MESSAGE, _TIME},
    "documents": {_MESSAGE, _ARTIFACT},
}


class Hierarchy:
    def __init__(self, parents: Mapping[str, Sequence[str]]) -> None:
        self._parents = parents
        self.depth, self.ancestors = cache(self._depth), cache(self._ancestors)

    def wu_palmer(self, a: str, b: str) -> float:
        """Wu and Palmer (1994). A root has depth 1, and a sense with two parents takes the longer path."""
        shared = max(map(self.depth, self.ancestors(a) & self.ancestors(b)), default=0)
        return 2 * shared / (self.depth(a) + self.depth(b))

    def _depth(self, sense: str) -> int:
        return 1 + max(map(self.depth, self._parents[sense]), default=0)

    def _ancestors(self, sense: str) -> frozenset[str]:
        """With the sense itself."""
        return frozenset([sense]).union(*map(self.ancestors, self._parents[sense]))


class WordNet:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.senses = {fields[0]: fields[-int(fields[2]) :] for fields in self._rows("index.noun")}  # commonest first
        self._kinds, parents = {}, {}
        for fields in self._rows("data.noun"):
            self._kinds[fields[0]] = int(fields[1])
            parents[fields[0]] = [fields[at + 1] for at, field in enumerate(fields) if field in ("@", "@i")]
        self.hierarchy = Hierarchy(parents)

    def lemmas(self) -> set[str]:
        """Of nouns, verbs and adjectives, with their irregular forms."""
        names = [name for kind in ("noun", "verb", "adj") for name in (f"index.{kind}", f"{kind}.exc")]
        return {fields[0] for name in names for fields in self._rows(name)}

    def concept_senses(self, vocabulary: Vocabulary) -> dict[int, str]:
        """For each concept that WordNet has, under its name or a synonym."""
        found: dict[int, str] = {}
        for spelling, number in vocabulary.numbers.items():
            kinds = KINDS.get(vocabulary.sections[number], {_ARTIFACT})
            for sense in self.senses.get(spelling.replace(" ", "_"), []):
                if self._kinds[sense] in kinds:
                    found.setdefault(number, sense)
        return found

    def licence(self) -> str:
        with (self._folder / "data.noun").open(encoding="utf-8") as lines:
            return "".join(line.lstrip(" ").partition(" ")[2].strip() + "\n" for line in lines if line[0] == " ")

    def _rows(self, name: str) -> Iterator[list[str]]:
        with (self._folder / name).open(encoding="utf-8") as lines:
            yield from (line.partition("|")[0].split() for line in lines if line[0] != " ")
