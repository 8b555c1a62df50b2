import os
import pickle
import queue

import pytest

from ingest.record import Facts
from memexqa.indexing.cluster.orders import Brief, Errand, Hash, Read, Unfit, Unseen, makeup
from memexqa.indexing.cluster.station import Station
from memexqa.indexing.hashing import hash_file
from memexqa.indexing.second.step import Job, Report
from memexqa.indexing.walk import version_of
from tests.makers import photo
from tests.stand_in import Colours, Missing
from vqe.threads import CORES, usable_cores


def answer(order, model=None, **expected):
    model, replies = model or Colours(), queue.SimpleQueue()
    station = Station(replies.put)
    station.take(0, Brief(pickle.dumps(model), makeup(model) | expected))
    station.take(1, order)
    return pickle.loads(replies.get(timeout=60)[2])


@pytest.fixture
def path(stand_in, photos):
    return str(photo(photos / "a.jpg"))


@pytest.mark.parametrize("part", ["picture model", "concept bank", "first pass", "faces step"])
def test_a_worker_with_another_model_or_version_refuses_all_work(path, part):
    refusal = answer(Hash(path, version_of(path)), **{part: "newer"})
    assert isinstance(refusal, Unfit)
    assert f"another {part}" in str(refusal)


def test_a_worker_that_cannot_load_the_model_says_so(path):
    (model := Missing())._home = None
    assert "colour model is gone" in str(answer(Read(path, version_of(path), ""), model))


def test_a_mirror_is_read_only_if_it_holds_the_same_bytes(path):
    version, digest, job = version_of(path), hash_file(path), Job(path, Facts("photo", "image/jpeg", 320, 240))
    assert answer(Hash(path, version)) == digest

    os.utime(path, (0, 0))
    assert answer(Hash(path, version)) is None
    assert isinstance(answer(Errand(path, version, digest, "faces", job)), Report)

    photo(path, quality=50)
    for order in (Read(path, version, digest), Errand(path, version, digest, "faces", job)):
        assert answer(order) == Unseen("it sees other bytes there")


def test_a_station_keeps_to_its_workers_cores(monkeypatch):
    monkeypatch.setenv(CORES, "1")
    assert usable_cores() == 1
