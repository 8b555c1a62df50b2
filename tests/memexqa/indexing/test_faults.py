import json
import os
import random
import shutil
import struct
import zlib
from concurrent.futures import ThreadPoolExecutor

import pytest

from ingest import first_pass, media
from ingest.media.worker import Decoder
from memexqa import Library
from memexqa.errors import Unavailable
from memexqa.indexing import hashing
from tests.makers import photo, picture, raw, video, xmp
from tests.memexqa.indexing import scenes
from tests.memexqa.indexing.scenes import add_and_die, contents, eventually, fresh_scan, ids, shots, skipped, start

pytestmark = scenes.posix


def test_kills_at_many_moments_lose_nothing_and_repeat_nothing(stand_in, photos, tmp_path):
    paths = shots(photos / "a", 4) + shots(photos / "b", 3, "x{}.jpg")
    shutil.copy(paths[0], photos / "copy.jpg")
    raw(paths[1].with_suffix(".dng"), taken="2000-02-05T10:00:00")
    paths[2].with_suffix(".xmp").write_bytes(xmp(description="beside it"))
    (photos / "empty.jpg").touch()

    # The first dies while making the catalog. Each carries on from the last and gets further, until one finishes.
    kills, seen = 0, {}
    while add_and_die(tmp_path / "library", photos, 25 + 23 * kills):
        kills += 1
        if kills > 4:
            with Library(tmp_path / "library") as library:
                seen = ids(library) | seen

    with Library(tmp_path / "library") as library:
        assert kills > 5
        assert contents(library) == fresh_scan(photos)
        assert all(library.item(item_id) == library.item_at(path) for path, item_id in seen.items())
        assert len(list(library.path.glob("thumbnails/*/*"))) == 8


class AtHand(Decoder):
    """Saves starting processes, where a test adds many times."""

    read = staticmethod(media.read)


@pytest.mark.parametrize(("seed", "kills"), [(seed, seed < 2) for seed in range(8)])
def test_any_sequence_of_changes_and_kills_ends_as_one_fresh_scan(library, photos, monkeypatch, seed, kills):
    monkeypatch.setattr(first_pass, "Decoder", AtHand)
    chance = random.Random(seed)
    photo(photos / "anchor.png")  # or the folder, once empty, would count as unplugged

    def somewhere(suffix):
        (folder := photos / chance.choice(("", "a", "a/b", "c"))).mkdir(parents=True, exist_ok=True)
        return folder / f"{chance.choice(('IMG_1', 'IMG_1-edited', 'IMG_2', 'IMG_3'))}{suffix}"

    def add():
        shot = chance.randrange(4)
        about = {"picture": picture(shot), "taken": f"202{shot}-05-06T10:00:00"}
        match chance.randrange(6):
            case 0:
                raw(somewhere(".dng"), **about)
            case 1:
                somewhere(".xmp").write_bytes(xmp(description=f"words {shot}"))
            case 2:
                somewhere(".jpg").write_bytes(b"broken")
            case _:
                photo(somewhere(".jpg"), quality=chance.choice((60, 90)), **about)

    def change():
        present = sorted(photos.rglob("IMG_*"))
        path = chance.choice(present) if present else None
        match path and chance.choice(("add", "add", "add", "move", "copy", "delete", "move folder")):
            case "move":
                path.replace(somewhere(path.suffix))
            case "copy":
                somewhere(path.suffix).write_bytes(path.read_bytes())
            case "delete":
                path.unlink()
            case "move folder" if path.parent != photos:
                path.parent.rename(photos / f"moved {chance.random()}")
            case _:
                add()

    for turn in range(6):
        for _ in range(chance.randrange(3, 9)):
            change()
        add_and_die(library.path, photos, chance.randrange(20, 200)) if kills and turn % 2 else library.add(photos)
    library.add(photos)

    assert contents(library) == fresh_scan(photos)


def test_two_adds_at_once_on_a_new_library(stand_in, photos, tmp_path):
    paths = shots(photos / "a", 10) + shots(photos / "b", 10, "x{}.jpg")

    adds = [start("add", folder, "--json") for folder in (photos, photos / "b", photos)]
    replies = [add.communicate(timeout=300) for add in adds]

    assert [add.returncode for add in adds] == [0, 0, 0], replies
    assert [json.loads(out)["items"] for out, _ in replies][::2] == [20, 20]
    with Library(tmp_path / "library") as library:
        assert sorted(item.files for item in contents(library)[0]) == sorted([str(path)] for path in paths)


def test_a_full_disk_stops_with_a_message_and_the_next_run_carries_on(stand_in, photos, tmp_path):
    shots(photos, 8)
    with scenes.mounted(tmp_path / "small", "4m") as disk, Library(disk / "library") as library:
        library.search("loads what searching needs")
        with open(filler := disk / "filler", "wb", buffering=0) as file:
            size = file.write(bytes(4 << 20))
        failures = 0
        while True:
            try:
                library.add(photos)
                break
            except Unavailable as error:
                assert "disk" in str(error)
                failures += 1
                os.truncate(filler, size := size - 4096 * 2 * failures**2)

        filler.unlink()
        assert failures > 3
        assert library.status().problem is None
        assert contents(library) == fresh_scan(photos)


@pytest.mark.sqlite
def test_the_command_names_a_disk_that_takes_no_more(library, photos):
    shots(photos, 3)
    code = "import resource, memexqa.cli as c; resource.setrlimit(resource.RLIMIT_FSIZE, (60_000, 60_000)); c.main()"

    done = scenes.python(code, "add", photos)

    assert (done.returncode, "Traceback" in done.stderr, "disk" in done.stderr) == (1, False, True), done.stderr
    library.add(photos)
    assert library.status().items == 3


def test_a_decoder_that_crashes_or_hangs_costs_one_file(library, photos, tmp_path, monkeypatch):
    good = [photo(photos / f"{name}.jpg") for name in ("a", "unlucky", "z")]
    photo(photos / "crashes.jpg"), photo(photos / "hangs.jpg")
    (hooks := tmp_path / "hooks").mkdir()
    (hooks / "sitecustomize.py").write_text(f"""if True:
        import os, sys, time
        def hook(event, about):
            name = os.path.basename(str(about[0])) if event == "open" else ""
            if name == "unlucky.jpg" and not os.path.exists({str(hooks / "once")!r}):
                os.mkdir({str(hooks / "once")!r})
                os.abort()
            name == "crashes.jpg" and os.abort()
            name == "hangs.jpg" and time.sleep(1000)
        sys.addaudithook(hook)""")
    monkeypatch.setenv("PYTHONPATH", str(hooks), prepend=os.pathsep)

    class Impatient(Decoder):
        def read(self, path):
            self.timeout_seconds = 0.3 if path.endswith("hangs.jpg") else 120
            return super().read(path)

    monkeypatch.setattr(first_pass, "Decoder", Impatient)
    library.add(photos)
    monkeypatch.setattr(first_pass, "Decoder", None)  # neither is tried again
    library.add(photos)

    assert set(ids(library)) == set(good)
    reasons = skipped(library)
    assert ("crashed" in reasons.pop("crashes.jpg"), "longer" in reasons.pop("hangs.jpg"), reasons) == (True, True, {})


def test_a_file_that_is_being_copied_is_read_when_it_is_whole(library, photos, tmp_path, monkeypatch):
    monkeypatch.setattr(hashing, "QUIET_NS", 3600 * 10**9)
    whole, path = photo(tmp_path / "whole.jpg").read_bytes(), photos / "a.jpg"
    path.write_bytes(whole[: len(whole) // 2])
    turns = []

    with ThreadPoolExecutor() as pool:
        adding = pool.submit(library.add, photos, progress=turns.append)
        try:
            eventually(lambda: len(turns) > 3)
            waiting = library.status()
            path.write_bytes(whole)
        finally:
            monkeypatch.setattr(hashing, "QUIET_NS", 0)
        adding.result()

    assert (waiting.items, waiting.pending, waiting.indexing) == (0, 1, True)
    assert library.changes().cursor == 1
    assert contents(library) == fresh_scan(photos)


def test_a_copy_that_stalls_is_read_again_when_it_goes_on(library, photos):
    paths = [photo(photos / "a.jpg"), video(photos / "b.mp4")]
    wholes = [path.read_bytes() for path in paths]
    for path, whole in zip(paths, wholes, strict=True):
        path.write_bytes(whole[: len(whole) // 2])
    library.add(photos)
    partial_id = library.item_at(paths[0]).id
    assert list(skipped(library)) == ["b.mp4"]

    for path, whole in zip(paths, wholes, strict=True):
        path.write_bytes(whole)
    library.add(photos)

    assert (set(ids(library)), ids(library)[paths[0]], skipped(library)) == (set(paths), partial_id, {})


def test_a_file_that_never_rests_does_not_hold_up_the_rest(library, photos, monkeypatch):
    monkeypatch.setattr(hashing, "PATIENCE_SECONDS", 0.2)
    good, growing = shots(photos, 2)

    with open(growing, "ab", buffering=0) as file:
        library.add(photos, progress=lambda _: file.write(b"\0"))

    assert set(ids(library)) == {good}
    assert "still being written" in skipped(library)[growing.name]


def test_a_folder_that_is_removed_while_it_is_read_leaves_nothing(library, photos, monkeypatch):
    shots(photos, 4)
    removed = []

    class Waiting(Decoder):
        def read(self, path):
            eventually(lambda: removed)
            return super().read(path)

    monkeypatch.setattr(first_pass, "Decoder", Waiting)
    turns = []
    with ThreadPoolExecutor() as pool:
        adding = pool.submit(library.add, photos, progress=turns.append)
        eventually(lambda: len(turns) > 1)
        removed.append(library.remove(photos))
        adding.result()

    assert (ids(library), list(library.path.glob("thumbnails/*/*"))) == ({}, [])


def test_files_past_a_limit_are_refused_without_being_read(library, photos):
    good = photo(photos / "good.jpg")
    for name, size in {"huge.jpg": 1 << 40, "good.xmp": 1 << 36, "good.jpg.json": 1 << 36}.items():
        with open(photos / name, "wb") as file:
            file.truncate(size)  # sparse
    png = bytearray(photo(photos / "vast.png").read_bytes())
    png[16:24] = struct.pack(">2I", 100_000, 100_000)
    png[29:33] = struct.pack(">I", zlib.crc32(png[12:29]))
    (photos / "vast.png").write_bytes(png)

    library.add(photos)

    assert set(ids(library)) == {good}
    assert ["limit" in reason for reason in skipped(library).values()] == [True] * 4


def test_a_lost_thumbnail_or_index_is_made_again(library, photos):
    path = photo(photos / "a.jpg", picture=scenes.plain("red"))
    library.add(photos)
    item_id = library.item_at(path).id
    thumbnail = library.thumbnail(item_id)

    for derived in (*library.path.glob("thumbnails/*/*"), *library.path.glob("index/*/*")):
        os.truncate(derived, 10)

    assert (library.thumbnail(item_id), scenes.found(library, "red")) == (thumbnail, ["a.jpg"])
