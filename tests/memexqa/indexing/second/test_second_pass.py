import os
import time
from pathlib import Path

import pytest
from sqlalchemy import func, select

from memexqa import Library
from memexqa.catalog import errands
from memexqa.catalog.schema.second_pass import key_frames, passages
from memexqa.indexing.second import yielding
from memexqa.indexing.second.worker import Worker
from tests.makers import RECEIPT, photo, picture, printed, video
from tests.memexqa.indexing.scenes import found, plain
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


def test_a_long_video_resumes_where_it_was_stopped(stand_in, photos, tmp_path, monkeypatch):
    video(photos / "long.mp4", frames=[picture(n) for n in range(40) for _ in range(15)])
    model = Colours()
    with Library(tmp_path / "library", model=model) as library:
        monkeypatch.setattr("memexqa.indexing.second.supervisor.Supervisor._start", lambda _: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            library.add(photos)
        store, allowed = library._core.store, iter([True, True, False, False])
        monkeypatch.setattr(Worker, "_may_go_on", lambda _: next(allowed, True))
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
