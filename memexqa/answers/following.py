"""Makes a follow-up's plan from the last one."""

from datetime import date, timedelta

from dateutil.relativedelta import relativedelta
from msgspec import Struct
from msgspec.structs import replace

from memexqa.answers.chips import kind_of
from memexqa.answers.parsing.sentence import Sentence
from memexqa.answers.phrasing import day_in_words, days_in_words, period_in_words
from memexqa.answers.placing import is_a_visit
from memexqa.search import plan
from memexqa.search.anchors import REACHES, lying
from memexqa.search.plan import Filter, Plan, all_of, conjuncts, names_in

DAY = timedelta(1)
_LENGTHS = {"elapsed": ("days", "weeks", "months", "years"), "duration": ("days", "nights", "weeks", "months", "years")}
MOST_PARTS = 24  # however long the conversation, a plan keeps only its latest conditions


class Context(Struct, frozen=True):
    """What a conversation was last about."""

    plan: Plan
    subject: Filter  # the plan's filter, less the dates that it took from an earlier answer
    span: tuple[date, date] | None = None  # of the one occasion that the answer was about
    asked_back: bool = False
    question: str = ""  # the last that was put in full

    def is_resumed_by(self, sentence: Sentence) -> bool:
        """Whether it only amends that question, as "only with Maya" and the reply to a question back do."""
        return sentence.labels["operation"] in (("same", "show") if self.asked_back else ("same",))


def follow(context: Context, said: Plan, sentence: Sentence, anchored: bool) -> tuple[Plan, Filter]:
    """The plan and its subject. `said` is what the follow-up says by itself."""
    refers, relation = sentence.label("refers"), None if anchored else sentence.label("relation")
    is_elliptic = context.is_resumed_by(sentence)
    if not (refers or is_elliptic):
        return said, said.filter
    if is_elliptic and relation in ("before", "after") and (period := _next_period(context, sentence, relation)):
        subject = _all([*_undated(list(conjuncts(context.subject))), *conjuncts(said.filter), period])
        return replace(context.plan, filter=subject), subject
    if is_elliptic and (unit := sentence.label("unit")) in _LENGTHS.get(context.plan.operation, ()):  # "in years?"
        return replace(context.plan, unit=None if unit == "days" else unit), context.subject
    if is_elliptic and said.order and any(map(is_a_visit, conjuncts(context.plan.filter))):  # "and the last one?"
        parts = (replace(p, visit=said.order, skip=0) if is_a_visit(p) else p for p in conjuncts(context.plan.filter))
        return replace(context.plan, filter=(subject := _all([*parts, said.filter]))), subject
    asked = _in_the_same_form(context.plan, said) if is_elliptic else said
    new = [part for part in conjuncts(said.filter) if not (relation and isinstance(part, plan.Away))]
    if relation:
        return _beside(context, asked, new, relation, is_elliptic)
    if refers == "swap" or context.asked_back:
        kinds = set(map(kind_of, new))
        subject = _all([*(part for part in conjuncts(context.subject) if kind_of(part) not in kinds), *new])
        return replace(asked, filter=subject), subject
    subject = _all([context.subject, *new])
    if is_elliptic or refers == "narrow":
        return replace(asked, filter=_all([context.plan.filter, *new]) if new else subject), subject
    if context.span is None:
        return replace(asked, filter=_all([context.plan.filter, *new])), subject
    # Who was there, and what else happened, is told by the whole day's photos and not only by those of the thing.
    is_wider = asked.operation in ("who", "what", "exists") or plan.ranks(said.filter)
    kept = [part for part in conjuncts(context.plan.filter) if not is_wider or kind_of(part) == "place"]
    if "else" in sentence.tokens.key(0, len(sentence.tokens)):
        asked = replace(asked, besides=tuple(sorted(names_in(context.plan.filter))) or None)
    return replace(asked, filter=_all([*_undated(kept), *new, _on(context.span)])), context.subject


def _next_period(context: Context, sentence: Sentence, relation: str) -> plan.During | None:
    """The calendar year or month of "and the year after?"."""
    said = sentence.tokens.key(0, len(sentence.tokens))
    unit, span = next((word for word in said if word in ("year", "month")), None), _dates(context)[-1:]
    if not (unit and span):
        return None
    day, step = span[0][relation == "after"], relativedelta(months=12 if unit == "year" else 1)
    if not date.min.year + 1 < day.year < date.max.year - 1:
        return None
    first = day.replace(month=1 if unit == "year" else day.month, day=1) + (step if relation == "after" else -step)
    label = period_in_words(first.isoformat()[: 4 if unit == "year" else 7])
    return plan.During(f"in {label}", first, first + step - DAY)


def _dates(context: Context) -> list[tuple[date, date]]:
    """Those of the last answer, then those that its question named."""
    named = (part for part in conjuncts(context.plan.filter) if isinstance(part, plan.During))
    return [*filter(None, [context.span]), *((part.first, part.last) for part in named if part.first and part.last)]


def _in_the_same_form(last: Plan, said: Plan) -> Plan:
    if said.per:
        return Plan("count", last.filter, last.unit if last.operation == "count" else "occasions", per=said.per)
    return replace(last, order=said.order, extreme=said.extreme, skip=None) if said.order or said.extreme else last


def _beside(context: Context, asked: Plan, new: list[Filter], relation: str, is_elliptic: bool) -> tuple[Plan, Filter]:
    """ "And before that?", "the next day", "where did we go after that?" """
    parts = conjuncts(context.plan.filter)
    step = next((part for part in parts if isinstance(part, plan.Around) and (part.one_trip or part.days)), None)
    if is_elliptic and step and relation in ("before", "after"):
        reach = next((name for name, days in REACHES.items() if days == step.days), "trip")
        relation = f"{reach}_{relation}"  # one more step of the same length
    span = next(iter(_dates(context)), None)
    if relation not in ("before", "after"):
        found = _all([*new, lying(relation, _on(span) if span else context.plan.filter)])
        return replace(asked, filter=found, order=None), found
    if span is None or not date.min < span[0] <= span[1] < date.max:
        return Plan("unsupported", context.subject), context.subject
    if relation == "before":
        bound = plan.During(f"before {day_in_words(span[0])}", last=span[0] - DAY)
    else:
        bound = plan.During(f"after {day_in_words(span[1])}", first=span[1] + DAY)
    # After "our first trip", the next one is a trip too.
    kinds = [p.anchor if isinstance(p, plan.Around) and _is_one_of(p) else p for p in conjuncts(context.subject)]
    subject = _all([*(_undated(list(conjuncts(all_of(kinds)))) if is_elliptic or not new else []), *new])
    is_of_one = asked.operation not in ("count", "exists") and (asked.operation != "show" or asked.order)
    is_of_one = is_of_one or (is_elliptic and asked.unit == "items" and plan.Away() in kinds and bool(context.span))
    asked = replace(asked, order="last" if relation == "before" else "first", extreme=None) if is_of_one else asked
    asked = replace(asked, skip=None)
    return replace(asked, filter=_all([subject, bound])), subject


def _is_one_of(part: plan.Around) -> bool:
    return part.direction == "during" and part.visit is not None


def _on(span: tuple[date, date]) -> plan.During:
    return plan.During(days_in_words(*span), *span)


def _undated(parts: list[Filter]) -> list[Filter]:
    return [part for part in parts if kind_of(part) not in ("time", "event")]


def _all(parts: list[Filter]) -> Filter:
    return all_of(list(dict.fromkeys(conjuncts(all_of(parts))))[-MOST_PARTS:])
