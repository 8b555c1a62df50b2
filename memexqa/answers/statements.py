"""Replies to "Tom is my brother", "forget that" and "what do you remember?"."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date

from sqlalchemy import Connection

from memexqa.answers.parsing.sentence import Sentence
from memexqa.answers.phrasing import day_in_words, listed
from memexqa.catalog import facts
from memexqa.errors import BadInput
from memexqa.indexing.faces.owner import reconsider
from memexqa.replies.answers import AnswerValue, Fact, Option
from memexqa.search import plan
from memexqa.search.names import Names
from memexqa.search.relations import OWN, relation_key
from vqe.words import words

SURE_TO_WRITE = 0.8  # how certain the parser must be before a sentence changes what is remembered
LONGEST_NAME = 100
EARLIEST_BIRTH = date(1800, 1, 1)


@dataclass(frozen=True)
class Noted:
    text: str
    value: AnswerValue = None
    change: Callable[[Connection], object] | None = None  # for the caller to make, in a write
    options: list[Option] = field(default_factory=list)


def remember(connection: Connection, name: str, relation: str) -> Fact:
    if max(len(name), len(relation)) > LONGEST_NAME or not (words(name) and words(relation)):
        raise BadInput(f"A name and a relation are each some words, of at most {LONGEST_NAME} characters.")
    return facts.set_relation(connection, name, relation.lower().removeprefix("my "))


def remember_birth(connection: Connection, name: str, day: date) -> Fact:
    if len(name) > LONGEST_NAME or not EARLIEST_BIRTH <= day <= date.today():
        raise BadInput(f"A birth needs a name of at most {LONGEST_NAME} characters, and a date from 1800 to today.")
    fact = facts.set_birth(connection, name, day)
    assert fact
    reconsider(connection, name)
    return fact


def forget(connection: Connection, fact_id: int) -> None:
    if (fact := facts.forget(connection, fact_id)).born:
        reconsider(connection, fact.name)


def read_statement(sentence: Sentence, names: Names) -> Noted | None:
    """None if the sentence is a question for the photos."""
    operation, name, relation = sentence.labels["operation"], sentence.said_as("name"), _relation(sentence)
    if operation in ("when", "recall") and (birth := _birth(sentence, names)):
        return birth
    if operation == "recall":
        return _recalled(sentence, names, name, relation)
    if operation not in ("remember", "forget") or sentence.certainty < SURE_TO_WRITE:
        return None
    if operation == "forget":
        return _forgotten(_about(names, name, relation)) if name or relation else None
    if not name or (sentence.tokens.text.endswith("?") and "remember" not in sentence.tokens.key(0, 3)):
        return None
    times = [mention.filter for mention in sentence.mentions if isinstance(mention.filter, plan.During)]
    if times and not relation:
        if not (born := times[0].first) or born != times[0].last:
            return Noted("I need the whole date of birth, as in “3 March 2015”.")
        said = f"was born on {day_in_words(born)}"
        return _kept(names, name, said, said, lambda connection, who: remember_birth(connection, who, born))
    if relation is None:
        return None
    mine, yours = ("is me", "is you") if relation == facts.ME else (f"is my {relation}", f"is your {relation}")
    return _kept(names, name, mine, yours, lambda connection, who: remember(connection, who, relation))


def _birth(sentence: Sentence, names: Names) -> Noted | None:
    """ "When was Maya born?" and "When is Maya's birthday?", if it was told."""
    said = sentence.tokens.key(0, len(sentence.tokens))
    if len(sentence.mentions) != 1 or not (said[-1] == "born" or (said[-1] == "birthday" and "is" in said)):
        return None
    people = [leaf for leaf in plan.leaves(sentence.mentions[0].filter) if isinstance(leaf, plan.Labelled)]
    known = [fact for fact in names.facts if fact.born and any(fact.name in person.names for person in people)]
    return Noted(known[0].text, known[0].born) if len(known) == 1 else None


def _relation(sentence: Sentence) -> str | None:
    """What follows "my", or the owner themselves."""
    tokens, roles = sentence.tokens, sentence.roles
    for at in range(1, len(tokens)):
        if roles[at] == "thing" and tokens[at - 1].word in OWN:
            end = next((end for end in range(at, len(tokens)) if roles[end] != "thing"), len(tokens))
            return " ".join(tokens.key(at, end))
    said = f" {' '.join(tokens.key(0, len(tokens)))} "
    is_own = any(f" {words} " in said for words in ("i am", "am i", "im", "my name", "call me", "is me"))
    return facts.ME if is_own and "thing" not in roles else None


def _kept(names: Names, name: str, mine: str, yours: str, keep: Callable[[Connection, str], Fact]) -> Noted:
    """`mine` is what the owner says of `name`, and `yours` the same said back."""
    known = names.people.get(tuple(words(name)), [])
    known = [each for each in known if words(each) == words(name)] or known
    if len(known) > 1:
        options = [Option(f"{each} {mine}", None) for each in sorted(known)]
        return Noted(f"Which {name.title()} do you mean: {listed(sorted(known), last='or')}?", options=options)
    who = known[0] if known else name.title() if name.islower() else name
    return Noted(f"I'll remember that {who} {yours}.", who, lambda connection: keep(connection, who))


def _about(names: Names, name: str, relation: str | None) -> list[Fact]:
    return [
        fact
        for fact in names.facts
        if set(words(name)) <= set(words(fact.name))
        and (relation is None or relation_key(fact.relation or "") == relation_key(relation))
    ]


def _forgotten(known: list[Fact]) -> Noted:
    if not known:
        return Noted("I don't remember anything of that kind.")

    def forget_all(connection: Connection) -> None:
        for fact in known:
            forget(connection, fact.id)

    return Noted(f"Forgotten: {' '.join(fact.text for fact in known)}", [fact.text for fact in known], forget_all)


def _recalled(sentence: Sentence, names: Names, name: str, relation: str | None) -> Noted | None:
    known = _about(names, name, relation)
    if not relation and ("thing" in sentence.roles or (name and not known)):
        return None  # captions may say who that is
    if not known:
        return Noted("You haven't told me. Say, for example, “Tom is my brother” or “Remember that Rex is my dog”.")
    return Noted(" ".join(fact.text for fact in known), [fact.name if relation else fact.text for fact in known])
