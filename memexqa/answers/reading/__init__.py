"""Answers that cannot be computed: readers of text and of pictures, and the network that weighs what they find."""

from collections.abc import Sequence

from memexqa.answers.choices import choose
from memexqa.answers.operations import Finding
from memexqa.answers.reading import printed, routing
from memexqa.answers.reading.gathering import Gathering
from memexqa.answers.reading.question import Question
from memexqa.search.executor import View
from memexqa.search.plan import Plan


def consider(view: View, question: str, asked: Plan, computed: Finding, choices: Sequence[str], look: bool) -> Finding:
    """`computed` itself, unless the library's words or pixels answer better."""
    gathering = Gathering(view, Question(question), asked)
    finding = _printed_total(gathering) or (
        computed if routing.is_settled(asked) else _best_reading(gathering, computed, choices, look)
    )
    return choose(gathering.found, finding, choices) if choices and finding.value not in choices else finding


def _printed_total(gathering: Gathering) -> Finding | None:
    if not (printed.asks_total(gathering) and gathering.has("print")):
        return None
    if (total := printed.total(gathering)) is None:
        gathering.allowed = gathering.allowed & ~gathering.holding("print")  # another shop's total is no answer
    return total


def _best_reading(gathering: Gathering, computed: Finding, choices: Sequence[str], look: bool) -> Finding:
    # Each reader is imported, and its model loaded, only for a question that needs it.
    best = computed
    if routing.words_may_answer(gathering, computed) and (near := gathering.relevance()):
        from memexqa.answers.reading.reading import read

        best = read(near, gathering.subject, computed, choices, gathering.view.today) or computed
    if gathering.has("print") and printed.asks_venue(gathering) and (sign := printed.venue(gathering)):
        says_less = best.value in (None, computed.value) or best.items[0] == sign.items[0]
        best = sign if says_less or sign.confidence > best.confidence else best
    if look and routing.pixels_may_answer(gathering, best):
        from memexqa.answers.reading import looking

        if (seen := looking.look(gathering, choices)) and (best.value is None or seen.confidence > best.confidence):
            best = seen
    return best
