import os
import time
from pathlib import Path

import pytest
from filelock import FileLock
from sqlalchemy import func, select

from ingest.record import Unreadable
from memexqa import Library
from memexqa.catalog import errands
from memexqa.catalog.schema.second_pass import errands as queue
from memexqa.catalog.schema.second_pass import key_frames, passages
from memexqa.indexing import indexer
from memexqa.indexing.locks import WORKING
from memexqa.indexing.second import triage, yielding
from memexqa.indexing.second.step import Found
from memexqa.indexing.second.supervisor import CRASHES, Supervisor
from memexqa.indexing.second.worker import Worker
from tests.makers import RECEIPT, photo, picture, printed, video
from tests.memexqa.indexing.scenes import found, plain, skipped
from tests.stand_in import Colours, Crashing, Missing


def progress(library):
    return {step.step: (step.done, step.waiting, step.failed) for step in library.status().second_pass}


def count(library, table):
    with library._core.database.reading() as connection:
        return connection.scalar(select(func.count()).select_from(table))


def two_shots(path):
    return video(path, frames=[plain(colour) for colour in ("red", "blue") for _ in range(10)])


def test_printed_text_is_read_after_the_quick_pass_and_goes_with_its_folder(stand_in, photos, tmp_path):
    photo(photos / "bill.jpg", picture=printed(RECEIPT))
    video(
        photos / "film.mp4",
        frames=[plain("red")] * 10 + [printed("Summer in Norrland").resize((320, 96)).crop((0, 0, 320, 240))] * 10,
    )
    with Library(tmp_path / "library", model=Colours(hints={"print"})) as library:
        library.add(photos, quick=True)
        assert progress(library) == {"shots": (1, 0, 0), "print": (0, 2, 0), "soundtrack": (0, 1, 0)}
        assert found(library, "Harbour Lane Bakery") == []
        library.add(photos)
        assert progress(library) == {"shots": (1, 0, 0), "print": (2, 0, 0), "soundtrack": (1, 0, 0)}
        (bill,) = library.search("Harbour Lane Bakery").results
        assert "Total\t13.40" in library.passages(bill.id)[0].text
        assert library.search("print:Norrland").results[0].moment == pytest.approx(2.2, abs=0.3)
        library.remove(photos)
        assert (progress(library), count(library, passages), count(library, key_frames)) == ({}, 0, 0)


def test_a_photo_without_a_hint_is_not_looked_at(library, photos):
    photo(photos / "bill.jpg", picture=printed(RECEIPT))
    library.add(photos)
    assert progress(library) == {}


def test_a_model_that_cannot_load_is_named_and_its_work_waits(stand_in, photos, tmp_path):
    two_shots(photos / "film.mp4")
    with Library(tmp_path / "library", model=Missing()) as library:
        library.add(photos)
        shots, soundtrack = library.status().second_pass
        assert (shots.waiting, shots.problem, soundtrack.done) == (1, "The colour model is gone.", 1)
    with Library(tmp_path / "library") as library:
        library.add(photos)
        assert [(step.done, step.problem) for step in library.status().second_pass] == [(1, None), (1, None)]
        assert found(library, "blue") == ["film.mp4"]


def test_a_file_that_kills_the_worker_is_given_up_and_costs_no_other(stand_in, photos, tmp_path):
    two_shots(photos / "fatal.mp4")
    video(photos / "fine.mp4", frames=[plain(colour) for colour in ("red", "green") for _ in range(10)])
    with Library(tmp_path / "library", model=Crashing()) as library:
        for _ in range(errands.ATTEMPTS):
            library.add(photos, quick=True)
        assert progress(library)["shots"] == (1, 0, 1)
        assert found(library, "green") == ["fine.mp4"]
        assert skipped(library) == {"fatal.mp4": "Listed, without its shots: The reader crashed on this file."}


def test_a_long_video_resumes_where_it_was_stopped(stand_in, photos, tmp_path, monkeypatch):
    video(photos / "long.mp4", frames=[picture(n) for n in range(40) for _ in range(15)])
    model = Colours()
    with Library(tmp_path / "library", model=model) as library:
        monkeypatch.setattr("memexqa.indexing.second.supervisor.Supervisor._start", lambda _: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            library.add(photos)
        store, allowed = library._core.store, iter([True, True, False, False])
        monkeypatch.setattr(Worker, "_may_go_on", lambda *_: next(allowed, True))
        Worker(store, model).run(["shots"])
        assert (count(library, key_frames), progress(library)["shots"]) == (32, (0, 1, 0))
        Worker(store, model).run(["shots"])
        assert (count(library, key_frames), progress(library)["shots"]) == (40, (1, 0, 0))
        assert model.pictures_encoded == 1 + 40


def test_a_file_that_is_out_of_reach_waits_for_its_return(library, photos):
    path = two_shots(photos / "film.mp4")
    library.add(photos, quick=True)
    away = photos.rename(photos.with_name("away"))
    library.add()
    assert progress(library)["soundtrack"] == (0, 1, 0)
    away.rename(photos)
    library.add(photos)
    assert (progress(library)["soundtrack"], Path(path).exists()) == ((1, 0, 0), True)


def test_the_second_pass_stands_back_after_a_question(library, monkeypatch):
    store, naps = library._core.store, []
    monkeypatch.setattr(time, "sleep", lambda _: naps.append(os.utime(store.path / yielding.ASKED, (0, 0))))
    yielding.wait_for_quiet(store)
    assert not naps
    library.search("red")
    os.utime(store.path / yielding.ASKED)  # raises unless the search left the mark
    yielding.wait_for_quiet(store)
    assert len(naps) == 1


def test_status_prints_the_second_pass(stand_in, photos, command):
    two_shots(photos / "film.mp4")
    command("add", photos, "--quick")
    assert "Video shots: 1 done, 0 waiting.\nSpeech and sounds: 0 done, 1 waiting." in command("status").stdout


@pytest.fixture
def queued(library, photos, monkeypatch):
    """Indexes the folder and queues its errands, but starts no worker."""

    def queue():
        library.add(photos, wait=False)
        indexer.index(library._core.store, library._core.model, quick=True)
        supervisor = Supervisor(library._core.store, library._core.model)
        supervisor.retry()
        with library._core.database.writing() as connection:
            triage.triage_some(connection, library._core.model)
        return supervisor

    monkeypatch.setattr("faulthandler.dump_traceback_later", lambda *_, **__: None)
    return queue


def states(library, step):
    with library._core.database.reading() as connection:
        return sorted(connection.scalars(select(queue.c.state).where(queue.c.step == step)))


def begin(library, step):
    with library._core.database.writing() as connection:
        errands.mark(connection, errands.next_errand(connection, [step]), state=errands.State.RUNNING)


def test_a_step_that_crashes_on_everything_gives_up_no_file(library, photos, queued):
    for number in range(CRASHES + 1):
        video(photos / f"{number}.mp4", frames=[picture(number)] * 5)
    supervisor = queued()
    for _ in range(errands.ATTEMPTS + 1):
        for _ in range(CRASHES):
            begin(library, "soundtrack")
            supervisor._blame(-9)
        assert "keeps ending" in library.status().second_pass[-1].problem
        supervisor.retry()
    assert progress(library)["soundtrack"] == (0, CRASHES + 1, 0)


def test_a_crash_is_not_blamed_on_an_errand_that_had_made_way(library, photos, queued):
    two_shots(photos / "film.mp4")
    supervisor = queued()
    with library._core.database.writing() as connection:
        connection.execute(queue.update().where(queue.c.step == "soundtrack").values(step="print"))
    begin(library, "print")
    begin(library, "shots")
    supervisor._blame(-9)
    assert (states(library, "shots"), states(library, "print")) == (["postponed"], ["running"])


def test_a_drive_that_is_pulled_out_in_mid_file_costs_nothing_until_it_returns(library, photos, queued, monkeypatch):
    two_shots(photos / "film.mp4")
    queued()

    def pulled_out(*_):
        photos.rename(photos.with_name("away"))
        raise Unreadable("It is incomplete.")

    with monkeypatch.context() as patched:
        patched.setattr("ingest.shots.key_frames", pulled_out)
        Worker(library._core.store, library._core.model).run(errands.STEPS)
    assert states(library, "shots") == ["postponed"]
    assert not queued().tend()
    assert library.progress().deepening == 0
    photos.with_name("away").rename(photos)
    queued()
    assert states(library, "shots") == ["waiting"]


def test_a_long_soundtrack_makes_way_for_a_new_videos_shots(library, photos, queued, monkeypatch):
    two_shots(photos / "long.mp4")
    queued()
    seen = []

    def listen(_, job):
        if job.path.endswith("long.mp4"):
            for second in range(int(job.resume_seconds) + 1, 4):
                if second == 1:
                    video(photos / "new.mp4", frames=[picture(1)] * 5)
                    queued()
                seen.append(states(library, "shots"))
                yield Found([], second)

    monkeypatch.setattr("memexqa.indexing.second.soundtrack.Soundtrack.work", listen)
    Worker(library._core.store, library._core.model).run(errands.STEPS)
    assert seen == [["done", "waiting"], ["done", "done"], ["done", "done"]]


def test_progress_goes_on_through_the_second_pass(library, photos, queued):
    two_shots(photos / "film.mp4")
    queued()
    assert not library.progress().indexing
    with FileLock(library.path / WORKING):
        assert (library.progress().indexing, library.progress().deepening) == (True, 2)


def test_a_photos_hints_are_scored_once_and_again_only_when_a_step_starts_afresh(library, photos, queued, monkeypatch):
    scored = []
    monkeypatch.setattr(Colours, "hints", lambda *_: scored.append(1) or frozenset({"faces", "print"}))
    path = photo(photos / "a.jpg")
    queued()
    library.correct(library.item_at(path).id, description="Changed")
    queued()
    assert len(scored) == 1
    with library._core.database.writing() as connection:
        errands.restart(connection, "print")
    queued()
    assert (len(scored), states(library, "print")) == (2, ["waiting"])
