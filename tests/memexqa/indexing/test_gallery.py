"""The sketches and the mapped vectors, beside brute force over made-up pictures."""

import numpy as np
import pytest

from memexqa.indexing.derived import gallery, pictures
from memexqa.indexing.derived.gallery import Gallery
from memexqa.indexing.derived.pictures import SegmentPictures
from memexqa.indexing.derived.sketch import Sketch
from tests.album import shot
from vqe.vectors import PARTS, REGIONS, WHOLE, pack, pack_wholes, packed_sizes, unit, unpack

WIDTH, ITEMS, SUBJECTS = 64, 6000, 30


class Made:
    """Three segments, of which the last replaces some of the first's items. Subjects come in runs, as holidays do."""

    def __init__(self):
        rng = np.random.default_rng(0)
        self.subjects = unit(rng.standard_normal((SUBJECTS, WIDTH))).astype(np.float32)
        again = rng.choice(3000, 200, replace=False)
        video = np.full(700, 4000)
        held = [np.arange(3000), np.sort(np.append(np.arange(3000, ITEMS), video)), np.sort(again)]
        segments, items, parts = [], [], []
        for number, ids in enumerate(held):
            noise = rng.standard_normal((len(ids), PARTS, WIDTH)) / 8
            packed = [pack(each) for each in unit(self.subjects[ids * SUBJECTS // ITEMS, None] + noise)]
            wholes, regions = ([each[part] for each in packed] for part in (WHOLE, REGIONS))
            segment = SegmentPictures(
                WIDTH, ids.tobytes(), b"".join(wholes), bytes(2 * PARTS * len(ids)), b"".join(regions)
            )
            segment.sketch = Sketch.learn(segment.wholes, self.subjects) if number < 2 else None
            segments.append((segment, live := ~np.isin(ids, again) if number == 0 else np.ones(len(ids), bool)))
            items.append(ids[live])
            parts.append(unpack(wholes, regions)[live])
        self.gallery, self.items, self.parts = Gallery(segments), np.concatenate(items), np.concatenate(parts)

    def best(self, cosines, items):
        best = np.full(ITEMS, -9, np.float32)
        np.maximum.at(best, items, cosines)
        return best


@pytest.fixture(scope="module")
def made():
    return Made()


@pytest.fixture
def short_lists(monkeypatch):
    """So that most of the pictures are never scored exactly, as in a large library."""
    for name, value in {"SHORTEST_SCAN": 512, "RESCORED": 256, "SLACK": 8}.items():
        monkeypatch.setattr(gallery, name, value)


@pytest.mark.parametrize("share", [1, 0.6, 0.1, 0.001, 0])
def test_the_nearest_are_those_of_brute_force_under_any_filter(made, short_lists, share):
    within = np.random.default_rng(1).random(ITEMS) < share
    for vector in made.subjects:
        exact = made.best(made.parts[:, 0] @ vector, made.items)
        ids, cosines = made.gallery.nearest(vector, within if share < 1 else None).first(10)
        assert ids.tolist() == [item for item in np.argsort(-exact) if within[item]][:10]
        assert cosines == pytest.approx(exact[ids], abs=1e-5)


def test_it_goes_on_to_the_last_item_and_gives_each_once(made, short_lists):
    nearest = made.gallery.nearest(made.subjects[20])  # the long video's subject
    for count in (100, 1000, ITEMS + 1):
        ids, cosines = nearest.first(count)
        assert len(set(ids.tolist())) == len(ids) == min(count, ITEMS)
        assert (np.diff(cosines) <= 0).all()


def test_each_live_picture_of_an_item_is_scored_by_all_its_parts(made, monkeypatch):
    monkeypatch.setattr(gallery, "BATCH", 100)
    ids = np.append(np.random.default_rng(2).choice(4000, 500, replace=False), [4000, ITEMS - 1])
    batches = list(made.gallery.scored(ids, vector := made.subjects[3]))
    items = np.concatenate([ids[batch.positions] for batch in batches])
    found = made.best(np.concatenate([batch.cosines[0].max(axis=1) for batch in batches]), items)
    assert len(items) == np.isin(made.items, ids).sum()
    assert found[ids] == pytest.approx(made.best((made.parts @ vector).max(axis=1), made.items)[ids], abs=1e-4)


@pytest.mark.parametrize("first", [0, 20])
def test_thousands_of_identical_pictures_are_all_ranked_however_far_they_lie(first):
    near, far = unit(np.random.default_rng(3).standard_normal((2, WIDTH))).astype(np.float32)
    ids = np.arange(3000)
    wholes, regions = pack_wholes(np.where(ids[:, None] < 20, near, far)), packed_sizes(WIDTH)[1] * len(ids)
    segment = SegmentPictures(WIDTH, ids.tobytes(), wholes.tobytes(), bytes(2 * PARTS * len(ids)), bytes(regions))
    segment.sketch = Sketch.learn(segment.wholes, np.eye(WIDTH, dtype=np.float32))
    for vector in (near, 0 * near):
        found, _ = Gallery([(segment, ids >= 0)]).nearest(vector, ids >= first).first(len(ids))
        assert sorted(found) == ids[first:].tolist()


def test_a_large_segment_gets_a_sketch_by_itself_and_finds_the_same(library, photos, monkeypatch):
    monkeypatch.setattr(pictures, "SKETCHED_FROM", 20)
    monkeypatch.setattr(pictures, "FEW", 0)
    red = {str(shot(photos, colour="red")) for _ in range(5)}
    for number in range(19):
        shot(photos, colour=("blue", "green", "grey")[number % 3])
    library.add(photos)
    assert len(list(library.path.glob("index/*/sketch.faiss"))) == 1
    assert {result.path for result in library.search("red").results} == red
