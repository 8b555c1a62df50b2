import io
import os
import select
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from PIL import Image

from ingest.media import read
from ingest.media.limits import MAX_ADDRESS_SPACE_BYTES
from ingest.media.worker import Decoder, DecoderDied
from ingest.record import Unreadable
from tests.makers import photo

posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and named pipes")


@pytest.fixture
def decoder():
    with Decoder() as decoder:
        yield decoder


@pytest.fixture
def good(tmp_path):
    return str(photo(tmp_path / "good.jpg"))


@pytest.fixture
def hanging(tmp_path):
    """A file that never delivers. Opening it to write returns once a decoder has it open."""
    os.mkfifo(tmp_path / "hanging.jpg")
    return str(tmp_path / "hanging.jpg")


def test_one_child_starts_on_first_use_and_serves_until_closed(decoder, good):
    assert decoder.pid is None
    decoded, pid = decoder.read(good), decoder.pid

    assert decoded.facts == read(good).facts
    assert (decoded.pixels == read(good).pixels).all()
    assert Image.open(io.BytesIO(decoder.preview(good, 100))).size == (100, 75)
    assert decoder.pid == pid
    decoder.close()
    assert decoder.pid is None


def test_errors_arrive_as_they_are_and_the_child_lives_on(decoder, good, tmp_path):
    (tmp_path / "empty.jpg").touch()
    with pytest.raises(Unreadable, match="empty"):
        decoder.read(str(tmp_path / "empty.jpg"))
    pid = decoder.pid
    with pytest.raises(FileNotFoundError):
        decoder.read(str(tmp_path / "gone.jpg"))
    assert decoder.read(good).facts.width == 320
    assert decoder.pid == pid


@posix
def test_a_hang_costs_one_file(decoder, good, hanging):
    decoder.timeout_seconds = 0.2
    with pytest.raises(DecoderDied, match=r"longer than 0\.2 seconds"):
        decoder.read(hanging)
    decoder.timeout_seconds = 120
    assert decoder.read(good).facts.width == 320


@posix
def test_a_crash_costs_one_file(decoder, good, hanging):
    with ThreadPoolExecutor() as pool:
        reading = pool.submit(decoder.read, hanging)
        with open(hanging, "wb"):
            os.kill(decoder.pid, signal.SIGKILL)
            with pytest.raises(DecoderDied, match="crashed"):
                reading.result()
    assert decoder.read(good).facts.width == 320


@posix
def test_ctrl_c_does_not_stop_the_child(decoder, good):
    decoder.read(good)
    os.kill(pid := decoder.pid, signal.SIGINT)
    decoder.read(good)
    assert decoder.pid == pid


@posix
def test_a_hung_child_ends_when_its_parent_is_killed(hanging):
    code = f"from ingest.media.worker import Decoder; Decoder(3600).read({hanging!r})"
    with subprocess.Popen([sys.executable, "-c", code]) as parent, open(hanging, "wb") as pipe:
        parent.kill()
        readers_gone = select.poll()
        readers_gone.register(pipe, select.POLLERR | select.POLLHUP)
        assert readers_gone.poll(60_000)


def test_a_library_that_prints_does_not_garble_the_replies(decoder, good, tmp_path, monkeypatch):
    hook = "import os, sys; sys.addaudithook(lambda event, about: event == 'open' and 'good.jpg' in str(about[0]) and "
    (tmp_path / "sitecustomize.py").write_text(hook + "os.write(1, b'noise'))")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    assert decoder.read(good).facts.width == 320


def test_a_child_that_cannot_start_is_not_blamed_on_the_file(decoder, good, tmp_path, monkeypatch):
    (tmp_path / "numpy.py").write_text("raise SystemExit")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    with pytest.raises(ChildProcessError):
        decoder.read(good)


@pytest.mark.skipif(sys.platform != "linux", reason="reads another process's limits")
def test_the_childs_memory_is_capped(decoder, good):
    import resource

    decoder.read(good)
    assert 0 < resource.prlimit(decoder.pid, resource.RLIMIT_AS)[0] <= MAX_ADDRESS_SPACE_BYTES
