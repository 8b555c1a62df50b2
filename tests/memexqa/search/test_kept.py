from concurrent.futures import ThreadPoolExecutor
from itertools import count
from threading import Barrier
from types import SimpleNamespace

import pytest

from memexqa.search import kept


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=0.0)
    monkeypatch.setattr(kept, "time", SimpleNamespace(monotonic=lambda: clock.now, thread_time=lambda: clock.now))
    return clock


def reader(clock, cost):
    calls = count()

    def read():
        clock.now += cost
        return next(calls)

    return read


def test_what_is_cheap_or_must_be_exact_follows_every_version(clock):
    values, cheap, costly = kept.Kept(), reader(clock, 0.01), reader(clock, 0.2)
    assert [values.recent("cheap", version, cheap) for version in (1, 1, 2, 3)] == [0, 0, 1, 2]
    assert [values.exact("costly", version, costly) for version in (1, 1, 2, 3)] == [0, 0, 1, 2]


def test_what_is_costly_lags_for_a_while_and_then_catches_up(clock):
    values, costly = kept.Kept(), reader(clock, 0.2)
    assert [values.recent("costly", version, costly) for version in (1, 2, 3)] == [0, 0, 0]
    clock.now += 0.2 * kept.REST + 1
    assert values.recent("costly", 3, costly) == 1


def test_two_threads_work_out_their_own_properties_at_once():
    both = Barrier(2, timeout=30)

    class Question:
        @kept.unshared_property
        def answer(self):
            return both.wait()

    questions = [Question(), Question()]
    with ThreadPoolExecutor(2) as pool:
        answers = list(pool.map(lambda question: question.answer, questions))
    assert sorted(answers) == [0, 1] and [question.answer for question in questions] == answers
