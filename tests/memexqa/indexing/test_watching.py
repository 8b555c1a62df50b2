import os
import shutil
import subprocess
import sys

import pytest

from tests.makers import photo, picture, xmp
from tests.memexqa.indexing.scenes import contents, eventually, fresh_scan, ids, posix, shots, start

pytestmark = posix


@pytest.fixture
def follow(library):
    """The background indexer, with rescans so many seconds apart."""
    children = []

    def start_with(rescan_seconds):
        code = (
            "import pathlib, sys; from memexqa.indexing import hashing, watching as w; hashing.QUIET_NS = 10**8; "
            f"w.RESCAN_SECONDS, w.RESCAN_RESTS = {rescan_seconds}, 0; w.follow(w.Store(pathlib.Path(sys.argv[1])))"
        )
        children.append(subprocess.Popen([sys.executable, "-c", code, library.path]))

    yield start_with
    for child in children:
        child.kill()
        child.wait()


def titles(library):
    return {item.id: item.title for item in library.items() if item.title}


def until_watched(library, folder):
    """Writes a file again and again until an event for it gets through."""
    probe, tries = folder / "probe.jpg", iter(range(10**6))
    eventually(lambda: (next(tries) % 20 or photo(probe)) and probe in ids(library))
    probe.unlink()
    eventually(lambda: probe not in ids(library))


def test_events_alone_keep_the_library_in_step(library, photos, tmp_path, follow):
    changed, deleted, described = shots(photos, 3)
    replaced = photo(photos / "swapped" / "old.jpg")
    library.add(photos, wait=False)
    follow(rescan_seconds=3600)
    before = eventually(lambda: len(listed := ids(library)) == 4 and listed)
    until_watched(library, photos)

    new, deep = photo(photos / "new.jpg"), photo(photos / "a" / "b" / "deep.jpg")
    photo(changed, taken="2000-01-05T10:00:00", title="changed")
    deleted.unlink()
    described.with_suffix(".xmp").write_bytes(xmp(title="described"))
    photo(tmp_path / "arriving" / "other.jpg")
    replaced.parent.rename(tmp_path / "left")
    (tmp_path / "arriving").rename(replaced.parent)
    expected = {changed, described, new, deep, replaced.with_name("other.jpg")}
    eventually(lambda: set(ids(library)) == expected)
    eventually(lambda: titles(library) == {before[changed]: "changed", before[described]: "described"})

    deep_id = ids(library)[deep]
    (photos / "a").rename(photos / "z")
    eventually(lambda: ids(library).get(photos / "z" / "b" / "deep.jpg") == deep_id)
    shutil.rmtree(photos / "z")
    eventually(lambda: deep_id not in ids(library).values())

    first = photo(tmp_path / "later" / "first.jpg")
    library.add(first.parent, wait=False)
    eventually(lambda: first in ids(library))
    until_watched(library, first.parent)


def test_a_drive_that_sends_no_events_is_rescanned(library, photos, tmp_path, follow):
    path = photo(photos / "a.jpg", picture=picture(1))
    os.link(path, unwatched := tmp_path / "same file.jpg")  # writing through it tells the watched folder nothing
    library.add(photos, wait=False)
    follow(rescan_seconds=0.5)
    item_id = eventually(lambda: ids(library))[path]

    photo(unwatched, picture=picture(1), title="changed")

    eventually(lambda: titles(library) == {item_id: "changed"})


def test_add_beside_serve_and_a_killed_serve_leaves_no_indexer_behind(library, photos, command):
    paths = shots(photos / "served", 6) + shots(photos / "added", 6, "x{}.jpg")
    with start("serve", photos / "served", "--port", 0, "--no-browser") as serve:
        try:
            assert serve.stdout.readline().startswith("Open http://127.0.0.1")
            command("add", photos)
            assert set(ids(library)) == set(paths)
            new = photo(photos / "added" / "new.jpg")
            eventually(lambda: new in ids(library))
        finally:
            serve.kill()
        assert "Traceback" not in serve.communicate(timeout=120)[1]  # it ends when the last child has

    library.add(photos)
    assert contents(library) == fresh_scan(photos)
