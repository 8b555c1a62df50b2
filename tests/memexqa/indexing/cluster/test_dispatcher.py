"""The coordinator's side of the second pass, with a crew whose answers are scripted."""

import re

import pytest

from memexqa import Library
from memexqa.indexing import indexer
from memexqa.indexing.cluster.crew import Crew
from memexqa.indexing.cluster.orders import Crashed
from memexqa.indexing.cluster.second import Dispatcher
from memexqa.indexing.second.faces import Faces
from memexqa.indexing.second.step import Found, Report
from memexqa.indexing.second.supervisor import CRASHES
from tests.memexqa.indexing.scenes import shots, skipped
from tests.stand_in import Colours
from vqe.models import ModelUnavailable


class Scripted(Crew):
    """Gives two answers at a time, the last ordered first."""

    capacity = 64

    def __init__(self, answer):
        self._answer, self._open, self.current_brief, self.withdrawn = answer, [], None, set()

    def submit(self, orders, answers):
        self._open, self._answers = [*self._open, *orders.items()], answers

    def check(self):
        """The dispatcher asks whenever it has nothing to store."""
        self._open, ready = self._open[:-2], self._open[-2:]
        for key, order in ready:
            self._answers.put((key, self._answer(order)))

    def withdraw(self, steps):
        self.withdrawn.update(steps)


@pytest.fixture
def second_pass(stand_in, photos, tmp_path, monkeypatch):
    monkeypatch.setattr("memexqa.indexing.cluster.second.GATHER_SECONDS", 0)
    shots(photos, CRASHES + 2)
    with Library(tmp_path / "library", model=Colours(hints={"faces", "print"})) as library:
        library.add(photos, wait=False)
        indexer.index(library._core.store, library._core.model, quick=True)

        def run(answer):
            Dispatcher(library._core.store, library._core.model, False, crew := Scripted(answer)).finish(lambda _: None)
            assert skipped(library) == {}
            return {step.step: step for step in library.status().second_pass}, crew.withdrawn

        yield run


def test_faces_are_stored_newest_first_whichever_worker_is_quickest(second_pass, monkeypatch):
    stored = []
    monkeypatch.setattr(Faces, "save", lambda _step, _connection, _hash, things: stored.extend(things))
    second_pass(lambda order: Report(Found([order.path] if order.step == "faces" else [])))
    assert (len(stored), stored) == (CRASHES + 2, sorted(stored, reverse=True))


@pytest.mark.parametrize(
    ("answer", "problem"),
    [(Crashed(-4), "keeps ending with status -4"), (Report(fault=ModelUnavailable("No model.")), "worker.*No model")],
)
def test_a_step_that_fails_on_every_file_waits_and_the_others_finish(second_pass, answer, problem):
    steps, withdrawn = second_pass(lambda order: answer if order.step == "print" else Report())

    assert (steps["faces"].done, steps["faces"].problem) == (CRASHES + 2, None)
    assert (steps["print"].waiting, withdrawn) == (CRASHES + 2, {"print"})
    assert re.search(problem, steps["print"].problem)
