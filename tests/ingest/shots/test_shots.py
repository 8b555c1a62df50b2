from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ingest import shots
from ingest.record import Unreadable
from ingest.shots.cutting import DRIFT_SECONDS, SHORTEST_SECONDS, cut
from tests.makers import picture, video


def film(path, *scenes, **options):
    return str(video(path, frames=[picture(seed) for seed, seconds in scenes for _ in range(5 * seconds)], **options))


@pytest.mark.parametrize("suffix", ["mp4", "mkv", "mts", "avi"])
@pytest.mark.parametrize("gop_size", [1, 5, 250])
def test_each_scene_gets_a_frame_from_inside_it(tmp_path, suffix, gop_size):
    path = film(tmp_path / f"a.{suffix}", (1, 3), (2, 2), (3, 4), gop_size=gop_size)
    spans = [span for span, _ in shots.key_frames(path)]
    assert [span.start for span in spans] == pytest.approx([0, 3, 5], abs=0.61)
    assert spans[-1].end == pytest.approx(9, abs=0.3)
    for seed, (_, pixels) in enumerate(shots.frames_at(path, [span.at for span in spans], 320), 1):
        assert np.abs(pixels - np.array(picture(seed), float)).mean() < 6
    assert seed == 3


def test_a_short_shot_after_a_long_one_is_not_lost(tmp_path):
    path = video(
        tmp_path / "a.mp4",
        frames=[picture(n) for n, count in enumerate([25, 10, 15]) for _ in range(count)],
        gop_size=25,
        options={"x264-params": "scenecut=90:min-keyint=1", "preset": "veryfast"},
    )
    assert [span.start for span, _ in shots.key_frames(str(path))] == pytest.approx([0, 5, 7])


def test_cutting_resumes_where_a_span_ended(tmp_path):
    path = film(tmp_path / "a.mp4", (1, 3), (2, 2), (3, 4))
    whole = [span for span, _ in shots.key_frames(path)]
    assert [span for span, _ in shots.key_frames(path, whole[0].end)] == whole[1:]


def test_frames_are_upright(tmp_path):
    path = film(tmp_path / "a.mp4", (1, 1), rotation=90)
    assert next(shots.frames_at(path, [0], 320))[1].shape == (320, 240, 3)


def test_what_is_no_video_is_unreadable(tmp_path):
    (path := tmp_path / "a.mp4").write_bytes(b"nothing of the kind" * 50)
    with pytest.raises(Unreadable):
        list(shots.key_frames(str(path)))


def test_a_still_hour_costs_one_frame():
    still = np.zeros((4, 4, 3), np.uint8)
    assert len(list(cut(((n / 2, still, None) for n in range(7200)), 3600))) == 1


def test_a_slow_pan_gets_a_frame_every_few_seconds():
    samples = ((n / 2, np.full((4, 4, 3), 4 * n, np.uint8), None) for n in range(60))
    assert 6 <= len(list(cut(samples, 30))) <= 8


def test_no_span_straddles_a_cut_that_closely_follows_a_pan():
    samples = ((n / 2, np.full((4, 4, 3), 4 * n if n < 9 else 200, np.uint8), None) for n in range(14))
    assert [span.start for span, _ in cut(samples, 7)] == [0, 4, 4.5]


@settings(derandomize=True, deadline=None, database=None, max_examples=100)
@given(st.lists(st.integers(0, 255), min_size=1, max_size=80))
def test_spans_cover_the_video_and_hold_their_frames(greys):
    samples = [(n / 2, np.full((2, 2, 3), grey, np.uint8), n) for n, grey in enumerate(greys)]
    found = list(cut(samples, len(greys) / 2))
    spans = [span for span, _ in found]
    assert (spans[0].start, spans[-1].end) == (0, len(greys) / 2)
    assert all(a.end == b.start for a, b in pairwise(spans))
    assert len(spans) <= 1 + len(greys) / 2 * (1 / SHORTEST_SECONDS + 1 / DRIFT_SECONDS)
    assert all(span.start <= span.at == frame / 2 < span.end for span, frame in found)
