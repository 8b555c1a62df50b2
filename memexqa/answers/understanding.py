"""Builds a plan from what the parser made of a sentence."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any, cast

from dateutil.relativedelta import relativedelta
from msgspec.structs import replace

from memexqa.answers.chips import kind_of
from memexqa.answers.following import Context, follow
from memexqa.answers.parsing.sentence import Sentence, Span, parse_sentence
from memexqa.answers.phrasing import birth_unknown
from memexqa.answers.placing import placed
from memexqa.search import plan, wording
from memexqa.search.anchors import lying
from memexqa.search.combining import combine
from memexqa.search.language import compile_query
from memexqa.search.linking import Mention, place_called
from memexqa.search.names import Names
from memexqa.search.numbers import number_in
from memexqa.search.plan import Comparison, Content, Filter, Operation, Order, Plan, Unit, all_of, any_of
from memexqa.search.relations import OWN, is_kin
from memexqa.search.saying import is_one_name
from memexqa.search.sentence import content_of, kinds_of, read_sentence, trimmed
from vqe.vocabulary import read_vocabulary
from vqe.words import STOP_WORDS, by_variant

MOST_OF_THE_BEST = 100
OLDEST = 120
BARE_WORDS = 3

# What becomes of a sentence that the parser took for a statement, when it holds none.
_IF_NO_STATEMENT = {"remember": "show", "forget": "unsupported", "recall": "read"}
_UNITS: dict[str, tuple[str, ...]] = {
    "count": ("items", "days", "occasions", "trips", "cities", "countries", "people"),
    "where": ("cities", "country", "countries"),
    "duration": ("days", "nights", "weeks", "months", "years"),
    "elapsed": ("weeks", "months", "years"),
    "when": ("days", "months", "years"),
    "exists": ("items", "days", "occasions", "trips", "cities", "countries", "nights", "weeks", "months"),
}
# Verbs whose occasions go by another word, in captions and among the concepts. Model-written.
_OCCASIONS = by_variant(
    {
        "graduation": "graduate graduated",
        "wedding": "marry married",
        "engagement": "engaged",
        "baptism": "baptised baptized",
        "retirement": "retire retired",
    }
)


@dataclass(frozen=True)
class Understood:
    plan: Plan
    subject: Filter  # the filter, less what a follow-up took from the last answer's dates
    unknown_kin: Content | None = None  # "my brother", of whom only captions can tell
    obstacle: str | None = None  # why there can be no answer


def understand(question: str, names: Names, today: date) -> Plan:
    """The plan of a question that stands alone."""
    return interpret(parse_sentence(question, names, today), names, today).plan


def interpret(sentence: Sentence, names: Names, today: date, context: Context | None = None) -> Understood:
    said, text = sentence.labels["operation"], sentence.tokens.text
    operation = _IF_NO_STATEMENT.get(said, said)
    if context and _is_bare(sentence):
        sentence.labels["refers"] = "that"
    follows = context is not None and (operation == "same" or sentence.label("refers") or context.asked_back)
    if operation in ("show", "same", "unsupported") and (query := compile_query(text, names, today)):
        return Understood(Plan("show", query), query)
    if operation in ("show", "same") and not follows and _is_a_search(sentence):
        return Understood(Plan("show", found := read_sentence(text, names, today)), found)

    if not sentence.label("comparison"):
        sentence.roles[:] = ["thing" if role == "rival" else role for role in sentence.roles]
    elif sentence.labels["comparison"] == "apart":  # "how long after Nice" asks for no photos after it
        for token in sentence.tokens:
            token.claimed |= token.word in ("before", "after")
    kinds, kin = list(kinds_of(sentence.tokens, descriptive=False)), _unknown_kin(sentence)
    anchor = _anchor(sentence, names, by_default=not follows)
    conditions = [*combine(sentence.tokens, sentence.mentions_as("thing", "name", "age", "amount")), *kinds]
    parts = list(plan.conjuncts(all_of([*_things(sentence, "thing", names), *filter(None, [kin]), *conditions])))
    if obstacle := _add_age(sentence, parts, names):
        return Understood(Plan("unsupported", all_of(parts)), all_of(parts), obstacle=obstacle)
    asked = _plan(sentence, "show" if operation == "same" else operation, _composed(sentence, parts, anchor))
    if sentence.label("comparison"):
        asked = _among(asked, sentence, names)
    if context and follows:
        asked, subject = follow(context, asked, sentence, anchored=anchor is not None)
        return Understood(placed(asked, sentence), placed(replace(asked, filter=subject), sentence).filter, kin)
    asked = placed(asked, sentence)
    if _says_too_much(asked) or (sentence.label("relation") and not anchor and not parts):
        asked = Plan("unsupported", asked.filter)
    return Understood(asked, asked.filter, kin)


def _is_bare(sentence: Sentence) -> bool:
    """ "Who was with us?" and "How many photos?" are about what was just spoken of, unlike "Who is in my photos?"."""
    says_more = any(sentence.label(head) for head in ("order", "per", "relation", "visit", "scope", "refers"))
    if says_more or set(sentence.roles) != {"frame"}:
        return False
    operation, said = sentence.labels["operation"], {token.word for token in sentence.tokens}
    if operation == "count":
        return len(sentence.tokens) <= BARE_WORDS or ("did" in said and sentence.label("unit") == "items")
    is_of_all = sentence.label("unit") in ("cities", "countries") or not said.isdisjoint({*OWN, "have", "ever"})
    return operation in ("when", "elapsed", "where", "who", "what", "duration") and not is_of_all


def _is_a_search(sentence: Sentence) -> bool:
    """Words with no frame around them are read just as a search reads them."""
    is_plain = not any(sentence.label(head) for head in ("order", "relation", "visit", "day"))
    things = [at for at, role in enumerate(sentence.roles) if role == "thing"] or [len(sentence.roles)]
    framing = sentence.tokens[: things[0]] + sentence.tokens[things[-1] + 1 :]
    has_kin = any(is_kin(token.word) and not token.claimed for token in sentence.tokens)
    return is_plain and not has_kin and all(token.word in STOP_WORDS for token in framing)


def _plan(sentence: Sentence, operation: str, found: Filter) -> Plan:
    """Each head is told apart from the others, so a label that does not go with the operation is left out."""
    unit, order = sentence.label("unit"), sentence.label("order")
    is_order = order in ("first", "last")
    fields: dict[str, Any] = {
        "unit": unit if unit in _UNITS.get(operation, ()) else None,
        "order": "last" if sentence.label("scope") == "home" else order if is_order else None,
        "extreme": None if is_order else order,
        "per": sentence.label("per"),
    }
    if sentence.label("bound") and operation in ("exists", "where"):
        # "Several times" is more than once.
        fields |= {"bound": sentence.label("bound"), "figure": number_in(sentence.said_as("amount")) or 1}
    elif operation == "exists":
        fields["unit"] = None
    if operation == "duration" and not (fields["unit"] or order) and _names_no_stay(found):
        fields["unit"] = "days"
    if order == "best":
        amount = number_in(sentence.said_as("amount")) or (1 if unit == "items" else None)
        fields["amount"] = amount and min(amount, MOST_OF_THE_BEST)
    return Plan(cast(Operation, operation), found, **fields)


def _names_no_stay(found: Filter) -> bool:
    """ "How long were we away in 2023?" adds up its trips, where "How long were we in Nice?" means one."""
    parts = [part for part in plan.conjuncts(found) if not isinstance(part, plan.Away)]
    return bool(parts) and all(kind_of(part) in ("time", "person") for part in parts)


def _among(asked: Plan, sentence: Sentence, names: Names) -> Plan:
    """Puts what is compared first in the filter. A rival stands against the part of its own kind."""
    comparison, unit = cast(Comparison, sentence.label("comparison")), sentence.label("unit")
    rivals = [*_things(sentence, "rival", names), *(mention.filter for mention in sentence.mentions_as("rival"))]
    parts, kinds = plan.conjuncts(asked.filter), set(map(kind_of, rivals))
    if comparison == "apart":
        found = plan.AnyOf((asked.filter, all_of(rivals))) if rivals else asked.filter
        return Plan("duration", found, cast(Unit, unit) if unit in _UNITS["elapsed"] else None, comparison=comparison)
    if rivals:
        own = [part for part in parts if kind_of(part) in kinds] or list(parts)
        listing: Filter | None = plan.AnyOf((all_of(own), *(rivals if len(kinds) == 1 else [all_of(rivals)])))
    else:
        listing = next((part for part in parts if isinstance(part, plan.AnyOf) and not is_one_name(part)), None)
        own = [listing] if listing else []
    if not (own and listing):
        return asked if comparison == "all" and not rivals else Plan("unsupported", asked.filter)
    operation = asked.operation if asked.operation == "exists" or comparison == "all" else "read"
    found = all_of([listing, *(part for part in parts if part not in own)])
    return Plan(operation, found, cast(Unit, unit) if unit in ("occasions", "trips") else None, comparison=comparison)


def _things(sentence: Sentence, role: str, names: Names) -> Iterator[Filter]:
    """A name that the linker passed over, for want of a word such as "in" before it, may yet be a place."""
    spans: list[Span] = []
    for span in sentence.spans_as(role):
        start, end = trimmed(sentence.tokens, *span, STOP_WORDS | wording.PHOTO_WORDS)
        name = sentence.tokens.written(start, end) if start < end else ""
        if name.istitle() and read_vocabulary().find(name) is None and (place := place_called(name, names)):
            yield place
        elif name.lower() in _OCCASIONS:
            yield Content(_OCCASIONS[name.lower()])
        else:
            spans.append((start, end))
    yield from content_of(sentence.tokens, spans)


def _unknown_kin(sentence: Sentence) -> Content | None:
    tokens = sentence.tokens
    for at, token in enumerate(tokens):
        owner = tokens.word_at(at - 1)
        if sentence.roles[at] != "frame" and not token.claimed and owner in OWN and is_kin(token.word):
            token.claimed = True
            return Content(f"{owner} {token.word}", "text")
    return None


def _anchor(sentence: Sentence, names: Names, by_default: bool) -> Filter | None:
    """What the question's time is reckoned from. `by_default`, that is the last thing named if none is marked so."""
    roles = sentence.roles
    if not sentence.label("relation"):
        roles[:] = ["thing" if role == "anchor" else role for role in roles]
        return None
    named = [(m.start, m.end) for m in sentence.mentions_as("thing") if not isinstance(m.filter, plan.During)]
    if by_default and "anchor" not in roles and (spans := [*named, *sentence.spans_as("thing")]):
        start, end = max(spans)
        roles[start:end] = ["anchor"] * (end - start)
    for mention in sentence.mentions_as("thing"):
        follows_anchor = "anchor" in roles[max(mention.start - 2, 0) : mention.start]
        if follows_anchor and isinstance(mention.filter, plan.InPlace | plan.During):  # the wedding in 2019
            roles[mention.start : mention.end] = ["anchor"] * (mention.end - mention.start)
    parts = [*_things(sentence, "anchor", names), *_joined(sentence.mentions_as("anchor"))]
    return all_of(parts) if parts else None


def _joined(mentions: list[Mention]) -> list[Filter]:
    places = [mention.filter for mention in mentions if isinstance(mention.filter, plan.InPlace)]
    others = [mention.filter for mention in mentions if mention.filter not in places]
    return [*others, any_of(places)] if places else others


def _composed(sentence: Sentence, parts: list[Filter], anchor: Filter | None) -> Filter:
    """Adds what the sentence says of trips, and of the time that is reckoned from `anchor`."""
    relation, scope, visit = sentence.label("relation"), sentence.label("scope"), cast(Order, sentence.label("visit"))
    places = [part for part in parts if _is_where(part)]
    if relation and anchor:
        parts = [*parts, lying(relation, anchor, visit)]
    elif visit and sentence.labels["operation"] == "exists" and parts == places:  # was our last trip to Nice?
        return all_of([*places, plan.Around("during", plan.Away(), visit)])
    elif visit:
        stay = [*places, *(part for part in parts if isinstance(part, plan.During))]
        visited = all_of(stay if places else [plan.Away(), *stay])
        return all_of([*(part for part in parts if part not in stay), plan.Around("during", visited, visit)])
    if scope == "home":
        parts = [*parts, plan.AtHome()]
    elif scope == "abroad" or ((scope or sentence.label("unit") == "trips") and not places):
        is_told = any(isinstance(part, plan.Around) and part.one_trip for part in parts)
        parts = parts if is_told else [*parts, plan.Away(abroad=scope == "abroad")]
    return all_of(dict.fromkeys(parts))


def _is_where(part: Filter) -> bool:
    """A place, or an album, which may be named after one."""
    first = None if isinstance(part, plan.Not) else next(plan.leaves(part), None)
    return isinstance(first, plan.InPlace) or (isinstance(first, plan.Labelled) and first.field != "person")


def _add_age(sentence: Sentence, parts: list[Filter], names: Names) -> str | None:
    """Adds the year in which someone was that old, or returns why it cannot."""
    age = number_in(sentence.said_as("age"))
    if age is None or age > OLDEST or not parts:
        return None
    people = [leaf for leaf in plan.leaves(all_of(parts)) if isinstance(leaf, plan.Labelled) and leaf.field == "person"]
    known = (fact for person in people for fact in names.facts if fact.name in person.names)
    if (born := next((fact.born for fact in known if fact.born), None)) is None:
        name = people[0].label if people else sentence.said_as("thing")
        return birth_unknown(name)
    first, last = born + relativedelta(years=age), born + relativedelta(years=age + 1) - timedelta(1)
    parts.append(plan.During(f"at age {age}", first, last))
    return None


def _says_too_much(asked: Plan) -> bool:
    """ "In Paris in 2023 and Lisbon in 2021" is two questions."""
    return len({part.city for part in plan.conjuncts(asked.filter) if isinstance(part, plan.InPlace) and part.city}) > 1
