import numpy as np
import pytest

from ingest.detectors import refine
from ingest.detectors.fitting import JUDGED, Judged, logistic
from ingest.detectors.mentions import DESCRIBED, GROUPED, mentions
from ingest.detectors.refining import average_precision
from ingest.detectors.samples import Collection
from ingest.detectors.start import zero_shot
from vqe.bank import Bank
from vqe.calibration import sigmoid
from vqe.vocabulary import parse_vocabulary, read_vocabulary

VOCABULARY = parse_vocabulary("[animals]\nanimal\n  dog: doggy\n[food]\nhot dog\ncherry\n[styles]\nblur")
DOG, BLUR, FUR, SHARED, WIDTH = 1, 4, 5, 6, 16
BANK = Bank("test", VOCABULARY, np.eye(5, WIDTH, dtype=np.float32))


def library(seed, count=400):
    """A dog is faint to its detector, and plain in a direction that the detector ignores."""
    rng = np.random.default_rng(seed)
    parts = rng.normal(0, 0.015, (count, 5, WIDTH)).astype(np.float32)
    parts[..., SHARED] += 1
    parts[..., BLUR] += 0.11
    dogs = np.arange(count) % 8 == 0
    parts[dogs, 2, DOG] += 0.035
    parts[dogs, 2, FUR] += 0.2
    return parts, dogs


def captions(dogs):
    return [{"caption": ["Our dog" if dog else "A nice day"]} for dog in dogs]


def named(**texts):
    return {
        name: trust for name, trust in zip(VOCABULARY.names, mentions(VOCABULARY, [texts])[0], strict=True) if trust
    }


def test_words_name_concepts_and_their_ancestors():
    assert named(tag=["Doggies"], album=["Cherries, dogs"]) == {
        "animal": DESCRIBED,
        "dog": DESCRIBED,
        "cherry": GROUPED,
    }


def test_a_hot_dog_and_a_denied_dog_are_no_dogs():
    assert named(caption=["two hot dogs, without the dog"]) == {"hot dog": DESCRIBED}


def test_captions_improve_a_detector_on_other_photos_and_keep_its_scale():
    parts, dogs = library(0)
    better = refine(BANK, parts, captions(dogs & (np.arange(len(dogs)) % 3 > 0)))
    others, truth = library(1)
    before, after = Collection.seen_by(BANK, others).margins(np.stack([BANK.detectors[DOG], better[DOG]])).max(axis=2)
    assert average_precision(after, truth) > average_precision(before, truth) + 0.1
    assert after[~truth].mean() < before[~truth].mean() + 0.5
    assert after[truth].mean() > before[truth].mean()


def test_a_detector_that_is_already_right_is_left_alone():
    parts, dogs = library(0)
    parts[dogs, 2, DOG] += 0.1
    assert DOG not in refine(BANK, parts, captions(dogs))


def test_words_that_have_nothing_to_do_with_the_pictures_change_nothing():
    parts, _ = library(0)
    assert refine(BANK, parts, captions(np.random.default_rng(1).random(len(parts)) < 0.1)) == {}


@pytest.mark.parametrize("texts", [{}, {"folder": ["Dogs"]}])
def test_nothing_changes_where_nothing_can_be_validated(texts):
    parts, _ = library(0)
    assert refine(BANK, parts, [texts] * len(parts)) == {}


def test_an_empty_library_changes_nothing():
    assert refine(BANK, np.empty((0, 5, WIDTH), np.float32), []) == {}


def test_a_detector_starts_from_its_name_plural_and_synonyms():
    known = ["dog", "dogs", "doggy", "cherry", "cherries", "blur", "blurs"]
    vectors = zero_shot(VOCABULARY, lambda texts: np.array([[*(t == k for k in known), t not in known] for t in texts]))
    used = [[text for text, weight in zip(known, row, strict=False) if weight] for row in vectors]
    assert (used[1], used[3], used[4]) == (["dog", "dogs", "doggy"], ["cherry", "cherries"], ["blur"])


def test_logistic_regression_recovers_known_weights():
    features = np.column_stack([np.linspace(-3, 3, 4000), np.ones(4000)])
    assert logistic(features, sigmoid(features @ [1.5, -1] + 2), offset=2.0) == pytest.approx([1.5, -1], abs=0.01)


def test_judged_pairs_name_the_banks_concepts_and_need_their_photos():
    photos = sorted({line.split("\t")[0] for line in JUDGED.read_text().splitlines() if line[0] != "#"})
    judged = Judged.read(photos, read_vocabulary())
    assert set(judged.shown) == {True, False}
    assert len(judged.absent) and not set(judged.absent) & set(judged.concepts[judged.shown])
    with pytest.raises(ValueError, match=photos[0]):
        Judged.read(photos[1:], read_vocabulary())
