"""Suggests questions that this library can answer."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice, zip_longest

import numpy as np

from memexqa.answers.answering import compute
from memexqa.answers.best import spread
from memexqa.answers.evidence import Evidence
from memexqa.answers.understanding import understand
from memexqa.errors import BadInput
from memexqa.search.executor import View
from memexqa.search.saying import place_in_words

SAMPLE = 200  # items, from which the library's subjects are judged
PLAINLY_SEEN = 0.8
CONFIDENT = 0.6
TRIES = 3  # for each suggestion that is wanted
_COUNTABLE = ("animals", "vehicles", "buildings")  # sections whose names take "a"


def suggest(view: View, limit: int) -> list[str]:
    """Each is asked first, and kept only if it has a confident answer."""
    items = view.items(spread(np.flatnonzero(view.snapshot.visible), SAMPLE))
    vocabulary = view.model.bank().vocabulary
    seen = Counter(name for item in items for name, score in item.concepts.items() if score >= PLAINLY_SEEN)
    particular = [name for name, _ in seen.most_common() if vocabulary.numbers.get(name) not in vocabulary.parents]
    sections = {
        name: vocabulary.sections[vocabulary.numbers[name]] for name in particular if name in vocabulary.numbers
    }
    things = [f"{'an' if name[0] in 'aeiou' else 'a'} {name}" for name in sections if sections[name] in _COUNTABLE]
    people = [
        name for name, _ in Counter(chain(*(item.people for item in items))).most_common() if name != view.names.me
    ]
    away = np.bincount(view.snapshot.towns[(view.trip_numbers >= 0) & view.placed])
    visited = sorted((-away[town], view.towns[town].name) for town in np.flatnonzero(away).tolist())
    towns = [place_in_words(name.split(",")[0]) for _, name in visited[:limit]]
    years = [year for year, _ in Counter(item.taken_at[:4] for item in items).most_common()]
    drafts = zip_longest(
        _in_turn(things, "When did I last see {}?", "Where did I first see {}?"),
        _in_turn(towns, "When was I last in {}?", "Who was with me in {}?", "How many times have I been to {}?"),
        _in_turn(people, "When did I last see {}?", "Show me the best photos of {}"),
        _in_turn([name for name in sections if sections[name] not in _COUNTABLE], "Show me photos of {}"),
        _in_turn(years, "Which countries did I visit in {}?", "How many photos did I take in {}?"),
        ["What is my oldest photo?"],
    )
    tried = islice(filter(None, chain.from_iterable(drafts)), TRIES * limit)
    return list(islice((question for question in tried if _is_answered(view, question)), limit))


def _in_turn(subjects: list[str], *forms: str) -> Iterator[str]:
    return (forms[at % len(forms)].format(subject) for at, subject in enumerate(subjects))


def _is_answered(view: View, question: str) -> bool:
    try:
        finding = compute(Evidence(view, understand(question, view.names, view.today)))
    except BadInput:  # someone's name reads as an impossible date
        return False
    return bool(finding.value) and finding.confidence >= CONFIDENT
