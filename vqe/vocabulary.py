"""The concepts that photos are tagged with: their names, synonyms, hierarchy and exclusions."""

from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache
from pathlib import Path

from vqe.words import stem, words

CONCEPTS = Path(__file__).parent / "data" / "concepts.txt"
_IRREGULAR = {"men": "man", "teeth": "tooth", "oxen": "ox", "ooves": "oof", "fungi": "fungus", "octopi": "octopus"}


@dataclass
class Vocabulary:
    """Concepts are numbered in the file's order, so a parent comes before its children."""

    names: list[str] = field(default_factory=list)
    sections: list[str] = field(default_factory=list)
    parents: list[int] = field(default_factory=list)  # -1 for a root
    exclusions: list[tuple[int, int]] = field(default_factory=list)
    numbers: dict[str, int] = field(default_factory=dict)  # by name and by synonym

    def find(self, text: str) -> int | None:
        """The concept that `text` names. An exact spelling wins over a plural: "glasses" are not drinking glasses."""
        (said, regular, irregular), (exact, stemmed) = _forms(text), self._spellings
        found = exact.get(said, stemmed.get(regular, stemmed.get(irregular)))
        return self._activity(said[0]) if found is None and len(said) == 1 else found

    def lineage(self, concept: int) -> list[int]:
        """A concept, then its parent, and so on up to its root."""
        return [] if concept < 0 else [concept, *self.lineage(self.parents[concept])]

    @cached_property
    def namesakes(self) -> dict[int, list[int]]:
        """For an animal or a vehicle, the objects and dishes that are named after it: a teddy bear, a hot dog."""
        found: dict[int, list[int]] = {}
        for number, (name, section) in enumerate(zip(self.names, self.sections, strict=True)):
            real = self.numbers.get(name.split()[-1])
            if real is not None and self.sections[real] in ("animals", "vehicles") and section in ("objects", "food"):
                found.setdefault(real, []).append(number)
        return found

    @cached_property
    def stems(self) -> frozenset[str]:
        """Of every word in a name."""
        return frozenset(word for spelling in self._spellings[1] for word in spelling)

    @cached_property
    def _spellings(self) -> tuple[dict[tuple[str, ...], int], dict[tuple[str, ...], int]]:
        exact = {tuple(words(name)): number for name, number in self.numbers.items()}
        return exact, {tuple(map(stem, spelling)): number for spelling, number in reversed(exact.items())}

    def _activity(self, verb: str) -> int | None:
        found = (self.numbers.get(form) for form in _gerunds(verb))
        return next((n for n in found if n is not None and self.sections[n] == "activities"), None)


@lru_cache(maxsize=4096)
def _forms(text: str) -> tuple[tuple[str, ...], ...]:
    """Its words without an article, their stems, and those with an irregular plural at the end undone too."""
    said = words(text)
    said = said[1:] if said[:1] in (["a"], ["an"], ["the"]) else said
    return tuple(said), tuple(map(stem, said)), tuple(map(stem, [*said[:-1], *map(_singular, said[-1:])]))


def _singular(plural: str) -> str:
    return next((plural.removesuffix(end) + one for end, one in _IRREGULAR.items() if plural.endswith(end)), plural)


def _gerunds(verb: str) -> list[str]:
    """What "hike", "hikes", "hiked" or "swim" may be with -ing."""
    root = verb.removesuffix("s").removesuffix("ed").removesuffix("e")
    return [f"{root}ing", f"{root}{root[-1:]}ing"] if len(root) > 2 else []


def parse_vocabulary(text: str) -> Vocabulary:
    """Reads the format that the head of concepts.txt describes."""
    vocabulary, section = Vocabulary(), ""
    lineage: list[int] = []
    excluded: list[tuple[int, str]] = []
    for line in text.splitlines():
        entry = line.strip()
        if entry.startswith("["):
            section = entry.strip("[]")
        elif entry and not entry.startswith("#"):
            spellings, _, opposites = entry.partition("!")
            names, number = _listed(spellings.replace(":", ",")), len(vocabulary.names)
            lineage = [*lineage[: line.index(entry) // 2], number]
            vocabulary.names.append(names[0])
            vocabulary.sections.append(section)
            vocabulary.parents.append(lineage[-2] if len(lineage) > 1 else -1)
            vocabulary.numbers |= dict.fromkeys(names, number)
            excluded += [(number, name) for name in _listed(opposites)]
    vocabulary.exclusions = [(number, vocabulary.numbers[name]) for number, name in excluded]
    return vocabulary


def _listed(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]


@cache
def read_vocabulary() -> Vocabulary:
    return parse_vocabulary(CONCEPTS.read_text(encoding="utf-8"))
