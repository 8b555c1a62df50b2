"""Finds those whom the owner calls "my brother", "my dog" or "me", by what they asked to be remembered."""

from collections.abc import Iterator, Sequence

from memexqa.search.names import Names
from memexqa.search.plan import Content, Filter, Labelled, any_of
from memexqa.search.tokens import Tokens
from vqe.vocabulary import read_vocabulary
from vqe.words import by_variant, stem, stemmed, word_set, words

OWN = ("my", "our")
# Both are model-written. No picture shows that someone is a brother.
_KIN = word_set(
    "brother sister mother father wife husband son daughter grandmother grandfather grandson granddaughter cousin aunt "
    "uncle niece nephew partner girlfriend boyfriend fiance fiancee boss neighbour roommate"
)
_SAME = by_variant(
    {
        "mother": "mum mom mummy mommy mama",
        "father": "dad daddy papa",
        "grandmother": "grandma granny gran nana",
        "grandfather": "grandpa grandad granddad",
        "brother": "bro",
        "sister": "sis",
        "aunt": "auntie",
        "neighbour": "neighbor",
    }
)


def relation_key(text: str) -> tuple[str, ...]:
    """The same for "mum" and "Mother"."""
    return tuple(stem(_SAME.get(word, word)) for word in words(text))


def is_kin(text: str) -> bool:
    return " ".join(relation_key(text)) in _KIN


def person_filter(said: str, known: Sequence[str]) -> Labelled:
    return Labelled("person", known[0] if len(known) == 1 else said, tuple(known))


def find_relations(tokens: Tokens, names: Names) -> Iterator[tuple[int, int, Filter]]:
    """Spans of words, and whom each means. One that the caller claims is not offered again."""
    for start, end in tokens.free_spans(4 if names.facts else 0):
        said, before, after = " ".join(tokens.key(start, end)), tokens.word_at(start - 1), tokens.word_at(end)
        if said in ("me", "myself"):
            is_pictured = before in ("of", "without", "and") or after == "and"
            if is_pictured and names.me and (me := _known_as(names.me, names)):
                yield start, end, any_of(me)
        elif before in OWN and (related := _related(said, names)):
            if known := [way for name in related for way in _known_as(name, names)]:
                yield start, end, any_of([*known, Content(f"{before} {said}", "text", phrase=True)])
        elif kind := _kind_of(said, names):
            yield start, end, Content(kind)


def _related(said: str, names: Names) -> list[str]:
    """Those who are this to the owner. A little brother is a brother too."""
    key = relation_key(said)
    return [fact.name for fact in names.facts if key and relation_key(fact.relation or "")[-len(key) :] == key]


def _known_as(name: str, names: Names) -> list[Filter]:
    """The ways in which the library knows a name: on people, as a lesson, or failing those in words."""
    tagged = names.people.get(tuple(words(name)))
    known: list[Filter] = [person_filter(name, [name] if name in tagged else tagged)] if tagged else []
    known += [Content(name)] if stemmed(name) in names.lessons else []
    return known or ([Content(name, "text")] if names.is_written(name) else [])


def _kind_of(said: str, names: Names) -> str | None:
    """If nothing in the library bears the name Rex, the nearest that can be found is a dog."""
    for fact in names.facts:
        if fact.relation and words(fact.name) == said.split() and not is_kin(fact.relation):
            is_pictured = read_vocabulary().find(fact.relation) is not None and read_vocabulary().find(said) is None
            return fact.relation if is_pictured and not _known_as(fact.name, names) else None
    return None
