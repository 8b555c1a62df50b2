import tracemalloc
from itertools import pairwise

import numpy as np
import pytest

from ingest.audio.track import RATE, WINDOW, windows
from ingest.media.container import opened
from tests import makers
from tests.recordings import film, quiet, tone


def read(path, *arguments):
    with open(path, "rb") as file, opened(file) as container:
        yield from windows(container, *arguments)


def beeps(stretches):
    """When each loud part begins."""
    times = np.concatenate([each.start + np.flatnonzero(abs(each.samples) > 0.1) / RATE for each in stretches])
    return times[np.diff(times, prepend=-9) > 0.5].tolist()


@pytest.mark.parametrize(
    ("name", "codec", "rate", "layout", "clock"),
    [
        ("phone.mp4", "aac", 44_100, "stereo", 0),
        ("old.3gp", "aac", 8000, "mono", 0),
        ("camcorder.ts", "ac3", 48_000, "5.1(side)", 600),
        ("camera.avi", "pcm_u8", 11_025, "mono", 0),
        ("studio.mov", "pcm_s24le", 96_000, "7.1", 0),
        ("surround.mp4", "aac", 48_000, "7.1", 0),
        ("unlabelled.mkv", "pcm_s16le", 32_000, "quad", 0),
        ("screen.mkv", "libopus", 48_000, "stereo", 7),
    ],
)
def test_a_beep_is_heard_at_its_second_in_any_format(tmp_path, name, codec, rate, layout, clock):
    parts = quiet(4, rate), tone(0.5, rate=rate), quiet(0.5, rate)
    path = film(tmp_path / name, *parts, codec=codec, rate=rate, layout=layout, clock=clock)

    assert beeps(read(path)) == pytest.approx([4], abs=0.15)
    assert beeps(read(path, 3.5)) == pytest.approx(beeps(read(path)), abs=0.01)


def test_a_track_that_starts_late_and_has_gaps_keeps_the_video_s_time(tmp_path):
    path = film(tmp_path / "a.mkv", 3, tone(1), 5, tone(1), 100, tone(1), codec="pcm_s16le")

    assert beeps(read(path)) == pytest.approx([3, 9, 110], abs=0.01)


def test_windows_lose_and_repeat_nothing_wherever_they_are_cut_or_resumed(tmp_path):
    samples = np.random.default_rng(0).uniform(-1, 1, 70 * RATE).astype(np.float32)
    path = film(tmp_path / "a.mov", samples, codec="pcm_f32le")

    found = list(read(path, 0, lambda full: len(full) - 123_457))

    assert np.array_equal(np.concatenate([each.samples for each in found]), samples)
    assert [len(each.samples) for each in found[:-1]] == [WINDOW - 123_457] * 2
    assert all(first.end == pytest.approx(second.start) for first, second in pairwise(found))
    assert np.array_equal(next(read(path, found[1].end)).samples, found[2].samples)
    assert list(read(path, found[2].end)) == []


def test_a_long_track_is_never_held_whole(tmp_path):
    path = film(tmp_path / "a.mov", tone(300, rate=4000), codec="pcm_u8", rate=4000)

    tracemalloc.start()
    ends = [each.end for each in read(path)]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()

    assert ends[-1] == pytest.approx(300, abs=0.01)
    assert peak < 4 * WINDOW * np.float32().nbytes


def test_a_video_without_a_track_has_no_windows(tmp_path):
    assert list(read(makers.video(tmp_path / "a.mp4"))) == []


def test_damage_costs_only_its_own_part(tmp_path):
    path = film(tmp_path / "a.mp4", tone(1), quiet(1), tone(6), quiet(2), tone(1))
    with open(path, "rb") as file, opened(file) as container:
        spoilt = [(p.pos, p.size) for p in container.demux(audio=0) if p.size and 1.5 < p.pts * p.time_base < 8.5]
    with open(path, "r+b") as file:
        for position, size in spoilt:
            file.seek(position)
            file.write(b"\x55" * size)

    assert beeps(read(path)) == pytest.approx([0, 10], abs=0.05)


def test_joined_recordings_run_on_though_their_clock_and_format_change(tmp_path):
    first = film(tmp_path / "a.ts", quiet(1), tone(1), quiet(4), codec="mp2")
    second = film(tmp_path / "b.ts", quiet(1, 32_000), tone(1, rate=32_000), codec="mp2", rate=32_000, layout="stereo")
    (joined := tmp_path / "joined.ts").write_bytes(first.read_bytes() + second.read_bytes())

    assert beeps(read(joined)) == pytest.approx([1, 7], abs=0.15)
    assert beeps(read(joined, 5)) == pytest.approx([7], abs=0.15)
