"""A lane, with a scripted relay in place of a worker."""

import asyncio
import pickle
from types import SimpleNamespace

import pytest

from ingest.record import Facts
from memexqa.indexing.cluster import lane
from memexqa.indexing.cluster.backlog import Backlog, Ticket
from memexqa.indexing.cluster.orders import Brief, Crashed, Errand, Hash, Order, Read, Unfit, Unseen
from memexqa.indexing.cluster.relay import Request
from memexqa.indexing.hashing import hash_file
from memexqa.indexing.second.step import Found, Job, Report
from memexqa.indexing.walk import version_of


def errand(name, kind="photo"):
    return Errand(name, (0, 0, 0), name, "shots", Job(name, Facts(kind, "", 1, 1)))


def run(orders, station):
    """`station` maps the orders that it holds to answers, each with its order's number, and an exit status."""
    answers, holdings = [], {}

    async def relay(fields):
        request = Request(*fields)
        await asyncio.sleep(0)
        if request.orders is None:
            return [], 0
        held = holdings.setdefault(request.token, {})
        held |= {number: order for number, order in pickle.loads(request.orders) if isinstance(order, Order)}
        said, status = await given if asyncio.iscoroutine(given := station(dict(held))) else given
        replies = [(number, getattr(answer, "last", True), pickle.dumps(answer)) for number, answer in said]
        for number in (number for number, last, _ in replies if last):
            del held[number]
        return replies, status

    async def main():
        backlog, terms = Backlog(), SimpleNamespace(current_brief=Brief(b"", {}), wait_seconds=0)
        backlog.add(Ticket(order, lambda answer, path=order.path: answers.append((path, answer))) for order in orders)
        running = asyncio.create_task(lane.Lane(relay, 1, backlog, terms).run())
        while sum(getattr(answer, "last", True) for _, answer in answers) < len(orders):
            await asyncio.sleep(0.001)
            if running.done():
                assert [ticket.order for waiting in backlog.waiting.values() for ticket in waiting] == orders
                running.result()

    asyncio.run(asyncio.wait_for(main(), 60))
    return answers


def test_a_worker_holds_only_a_few_times_what_it_gets_through():
    holdings = []

    def station(held):
        holdings.append(len(held))
        return [(number, "hash") for number in list(held)[:3]], None

    answers = run([Hash(str(number), (0, 0, 0)) for number in range(100)], station)

    assert [path for path, _ in answers] == [str(number) for number in range(100)]
    assert max(holdings) == 6


def test_a_video_goes_on_from_its_last_report_after_a_crash():
    def station(held):
        ((number, order),) = held.items()
        if order.job.resume_seconds:
            return [(number, Report(Found([], order.job.resume_seconds + 1)))], None
        return [(number, Report(Found([], 7), last=False))], -9

    assert [report.found.through_seconds for _, report in run([errand("film", "video")], station)] == [7, 8]


@pytest.mark.parametrize("status", [-11, None], ids=["crashes", "hangs"])
def test_only_the_errand_that_keeps_stopping_the_station_is_blamed(status, monkeypatch):
    clock = SimpleNamespace(now=0, monotonic=lambda: clock.now)
    monkeypatch.setattr(lane, "time", clock)

    def station(held):
        clock.now += lane.STUCK_SECONDS / 3
        number, order = next(iter(held.items()))
        return ([], status) if order.path == "fatal" else ([(number, Report())], None)

    answers = run([errand("a"), errand("fatal"), errand("b")], station)

    assert answers == [("a", Report()), ("fatal", Crashed(status or lane.KILLED)), ("b", Report())]


def test_nothing_waits_behind_a_video():
    holdings = []

    def station(held):
        holdings.append([order.path for order in held.values()])
        return [(number, Report()) for number in held], None

    run([errand("film", "video"), errand("a"), errand("b")], station)
    assert holdings[:2] == [["film"], ["a", "b"]]


@pytest.mark.parametrize(
    ("station", "reason"), [(lambda _: ([], -4), "status -4"), (lambda _: asyncio.sleep(60), "TimeoutError")]
)
def test_a_worker_that_keeps_failing_or_falls_silent_is_left_out_and_no_file_is_blamed(station, reason, monkeypatch):
    monkeypatch.setattr(lane, "SILENT_SECONDS", 0.05 if reason == "TimeoutError" else 60)
    with pytest.raises(Unfit, match=reason):
        run([Read("a", (0, 0, 0), "hash")], station)


def test_a_file_that_a_worker_cannot_see_is_its_fault_only_if_it_is_sound_here(tmp_path):
    (path := tmp_path / "a.jpg").write_bytes(b"one")
    orders = [Read(str(path), version_of(path), hash_file(path))]

    def station(held):
        return [(number, Unseen("Permission denied")) for number in held], None

    with pytest.raises(Unfit, match=r"a\.jpg.*Permission denied"):
        run(orders, station)
    path.write_bytes(b"another")
    assert "changed" in str(run(orders, station)[0][1])
    path.unlink()
    assert isinstance(run(orders, station)[0][1], FileNotFoundError)
