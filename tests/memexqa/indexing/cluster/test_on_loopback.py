"""A real scheduler and real workers. Each `add` starts processes on every worker, so a test covers much at once."""

import os
import re
import shutil
import signal
import subprocess
import threading
from dataclasses import replace
from pathlib import Path

import dask.distributed
import psutil
import pytest
from sqlalchemy import select

from benchmarks.indexing.loopback import Loopback
from memexqa import Library
from memexqa.catalog.schema import detections, embeddings
from memexqa.catalog.schema.faces import faces
from memexqa.catalog.schema.second_pass import key_frames, passages
from memexqa.errors import Unavailable
from memexqa.indexing.cluster import crew
from tests.conftest import ROOT
from tests.face_stand_in import faces_of
from tests.makers import photo, picture, video
from tests.memexqa.indexing import scenes
from tests.memexqa.indexing.cluster.mortal import Mortal
from tests.memexqa.indexing.scenes import eventually, plain, shots, skipped

pytestmark = scenes.posix

# What a file's name does to the workers' processes. Each notes the files that it opens.
HOOKS = """if True:
    import os, signal, sys, time
    def once(name):
        try:
            return not os.mkdir(os.path.join(os.path.dirname(__file__), name))
        except FileExistsError:
            return False
    def hook(event, about):
        if event == "open" and str(about[0]).endswith((".jpg", ".mp4")):
            name, decoding = os.path.basename(about[0]), "ingest.media.child" in sys.orig_argv
            with open(os.path.join(os.path.dirname(__file__), "opened"), "a") as log:
                print(about[0], file=log)
            if name == "unseen.jpg":
                raise FileNotFoundError(2, "No such file or directory")
            if name == "crashes.jpg" and decoding:
                os.abort()
            if name == "kills.jpg" and decoding and once(name):
                os.kill(int(os.environ["WORKER"]), signal.SIGKILL)
            if name == "stalls.jpg":
                time.sleep(1000)
    os.environ.setdefault("WORKER", str(os.getpid()))
    sys.addaudithook(hook)
"""


class Site:
    """The cluster of the manual's recipe: its commands make the keys, and its settings are used."""

    def __init__(self, folder):
        blocks = re.findall(r"```(\w+)\n(.*?)```", (ROOT / "docs/cluster.md").read_text(), re.DOTALL)
        recipe = next(code for _, code in blocks if "openssl" in code)
        script = f"set -e\n{recipe}\nenv -0"
        done = subprocess.run(
            ["bash", "-c", script], env=os.environ | {"HOME": str(folder)}, capture_output=True, check=True
        )
        pairs = (line.split("=", 1) for line in done.stdout.decode().split("\0") if line.startswith("DASK_"))
        self.folder, self.settings = folder, dict(pairs)
        (folder / "sitecustomize.py").write_text(HOOKS)
        (folder / "opened").touch()
        stand_ins = {"PYTHONPATH": f"{folder}{os.pathsep}{ROOT}", "MEMEXQA_FACE_MODEL": "tests.face_stand_in:Patches"}
        self.cluster = Loopback(folder, self.settings | stand_ins, "tls")
        self.address, self.workers = self.cluster.address, []

    def have_workers(self, count):
        self.workers = [worker for worker in self.workers if worker.poll() is None]
        self.workers += [self.cluster.add_worker() for _ in range(count - len(self.workers))]
        self.cluster.wait_for_workers(count)

    def opened(self):
        return {Path(line) for line in (self.folder / "opened").read_text().splitlines()}

    def stations(self):
        return [child for w in self.workers if w.poll() is None for child in psutil.Process(w.pid).children()]


@pytest.fixture(scope="module")
def _site(tmp_path_factory):
    if not shutil.which("openssl"):
        pytest.skip("needs openssl")
    with (site := Site(tmp_path_factory.mktemp("cluster"))).cluster:
        yield site


@pytest.fixture
def site(_site, stand_in, monkeypatch):
    monkeypatch.setattr(crew, "ROLL_CALL_SECONDS", 0.1)
    settings = {}
    for name, value in _site.settings.items():
        monkeypatch.setenv(name, value)
        settings[name.removeprefix("DASK_").replace("__", ".").lower()] = dask.config.interpret_value(value)
    with dask.config.set(settings):
        yield _site


def stored(library):
    """All that was derived from the files' bytes, and who is grouped with whom."""
    with library._core.database.reading() as connection:
        tables = [
            sorted(map(repr, connection.execute(select(*(c for c in table.c if c.name != "id")))))
            for table in (embeddings, detections, key_frames, passages, faces)
        ]
    thumbnails = {path.name: path.read_bytes() for path in library.path.glob("thumbnails/*/*")}
    items = sorted((replace(item, id="") for item in library.items()), key=lambda item: item.path)
    return items, library.status(), tables, thumbnails


def test_a_killed_worker_loses_and_doubles_nothing_and_the_library_is_that_of_a_local_run(site, photos, tmp_path):
    for day, name in enumerate(("a", "b", "c", "kills", "d", "e", "f", "g", "h", "i"), 10):
        photo(photos / f"{name}.jpg", picture=faces_of(day * 7, 300, mark=day), taken=f"2020-05-{day}T10:00:00")
    video(photos / "film.mp4", frames=[shot for shot in [*map(picture, range(21)), plain("blue")] for _ in range(15)])
    shutil.copy(photos / "a.jpg", photos / "copy.jpg")
    (photos / "empty.jpg").touch()
    site.have_workers(2)

    (life := tmp_path / "life").touch()
    model = Mortal(life)  # a second kill, when most of the video is stored
    with Library(tmp_path / "spread", model=model) as spread, Library(tmp_path / "local", model=model) as local:
        spread.add(photos, scheduler=site.address)
        assert (model.pictures_encoded, life.exists(), site.stations()) == (0, False, [])
        local.add(photos)

        assert sorted(worker.poll() or 0 for worker in site.workers) == [-signal.SIGKILL, 0]
        assert [(step.step, step.done) for step in spread.status().second_pass] == [
            ("shots", 1),
            ("faces", 10),
            ("soundtrack", 1),
        ]
        assert stored(spread) == stored(local)


def test_a_served_library_leaves_the_named_folder_to_the_cluster(site, library, photos, tmp_path):
    named, private = shots(photos, 3), photo(tmp_path / "private" / "p.jpg")
    photo(photos / "crashes.jpg")
    site.have_workers(1)

    with library.watching():
        eventually(lambda: (library.path / "indexer.lock").exists())

        def arrive(_):
            if len(library.status().folders) == 1:
                library.add(private.parent, wait=False)

        library.add(photos, scheduler=site.address, progress=arrive)

    assert set(scenes.ids(library)) == {*named, private}
    assert site.opened() & {*named, private} == set(named)
    assert "crashed" in skipped(library)["crashes.jpg"]


def test_a_file_that_workers_cannot_see_is_named_and_left_for_a_local_run(site, library, photos):
    photo(photos / "unseen.jpg")
    site.have_workers(1)

    with pytest.raises(Unavailable, match=r"worker at tls://127\S+ cannot read .*unseen\.jpg.*No such file"):
        library.add(photos, scheduler=site.address)

    assert (library.status().pending, skipped(library)) == (1, {})
    library.add()
    assert (library.status().items, library.status().problem) == (1, None)


def test_nothing_listens_beyond_loopback_and_a_client_without_the_keys_is_refused(_site, library, photos, monkeypatch):
    monkeypatch.setattr(crew, "CONNECT_SECONDS", 0.5)
    processes = [psutil.Process(p.pid) for p in (_site.cluster.scheduler, *_site.workers) if p.poll() is None]
    listening = {each.laddr.ip for p in processes for each in p.net_connections() if each.status == "LISTEN"}
    assert listening == {"127.0.0.1"}

    for address in (_site.address, _site.address.replace("tls", "tcp")):
        with pytest.raises(Unavailable, match="Cannot reach a Dask scheduler"):
            library.add(photos, scheduler=address)
    assert library.status().folders == []


def test_ctrl_c_leaves_the_work_queued_and_the_workers_free(site, library, photos):
    stalling = photo(photos / "stalls.jpg")
    site.have_workers(1)
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a run in the background would pass on ignoring it

    with scenes.start("add", photos, "--scheduler", site.address) as adding:
        eventually(lambda: stalling in site.opened())
        adding.send_signal(signal.SIGINT)
        _, errors = adding.communicate(timeout=120)

    assert (adding.returncode, "Traceback" in errors, library.status().pending) == (130, False, 1)
    eventually(lambda: not site.stations())


def test_workers_and_then_the_scheduler_vanish(site, library, photos, monkeypatch, capfd):
    """The last test, as it ends the cluster."""
    shots(photos, 2)
    monkeypatch.setattr(crew, "NO_WORKERS_SECONDS", 0.3)
    for worker in site.workers:
        worker.kill()
    with pytest.raises(Unavailable, match="has had no workers"):
        library.add(photos, scheduler=site.address)

    monkeypatch.setattr(crew, "NO_WORKERS_SECONDS", 600)
    monkeypatch.setattr(crew, "CONNECT_SECONDS", 2)
    threads = threading.active_count()
    with pytest.raises(Unavailable, match=r"^The scheduler at \S+ is gone .*Nothing is lost"):
        library.add(photos, scheduler=site.address, progress=lambda _: site.cluster.scheduler.kill())

    assert (library.status().pending, skipped(library), capfd.readouterr().err) == (2, {}, "")
    eventually(lambda: threading.active_count() <= threads)
