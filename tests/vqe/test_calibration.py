import numpy as np
import pytest

from vqe.bank import SHIPPED, Bank
from vqe.calibration import CALIBRATION, SHOWN, SURE, library_shift, sigmoid


def probabilities(odds, library_size, words=1):
    return sigmoid(np.array(odds) + library_shift(np.array(odds), library_size, words))


@pytest.mark.parametrize("library_size", [50, 5000, 500_000])
def test_faint_hits_alone_find_nothing(library_size):
    assert probabilities([-1.5] * (library_size // 50), library_size).max() < SHOWN


@pytest.mark.parametrize("library_size", [50, 5000])
def test_a_single_clear_photo_is_enough_for_an_answer(library_size):
    assert probabilities([3.0], library_size)[0] >= SURE


def test_a_word_that_faintly_suits_every_photo_finds_nothing():
    assert probabilities(np.linspace(-3, -0.7, 240), 240).max() < SHOWN


def test_a_middling_hit_counts_only_beside_a_clear_one():
    assert probabilities([-0.3, 1.5], 240)[0] > SHOWN > probabilities([-0.3], 240)[0]


def test_a_lone_hit_must_be_clearer_in_a_larger_library():
    assert probabilities([0.0], 50)[0] > SHOWN > probabilities([0.0], 5000)[0]


def test_a_single_clear_photo_is_shown_among_half_a_million():
    assert probabilities([3.0], 500_000)[0] >= SHOWN


def test_scores_too_faint_for_the_index_make_little_difference():
    posted = np.array([2.0, 0.5, -1.0])
    everything = np.append(posted, np.linspace(-9, -3, 237))
    assert library_shift(everything, 240, 1) == pytest.approx(library_shift(posted, 240, 1), abs=0.2)


def test_a_doubtful_photo_counts_in_a_library_full_of_its_subject():
    assert probabilities([-1.0] + [2.0] * 800, 1000)[0] > SHOWN > probabilities([-1.0, 2.0], 1000)[0]


def test_more_of_the_same_library_changes_nothing():
    odds = np.linspace(-3, 3, 200)
    assert library_shift(np.tile(odds, 100), 500_000, 1) == pytest.approx(library_shift(odds, 5000, 1), abs=0.02)


def test_an_empty_library_has_a_finite_shift():
    assert np.isfinite(library_shift(np.array([]), 0, 1))


def test_a_word_may_fit_one_window_but_a_description_must_fit_the_whole():
    corner, throughout = np.array([-15.0, -4.0]), np.array([-5.0, -5.0])
    assert CALIBRATION.odds(corner, 1) > CALIBRATION.odds(throughout, 1)
    assert CALIBRATION.odds(corner, 6) < CALIBRATION.odds(throughout, 6)


def test_the_shipped_detectors_are_on_the_scale_of_a_text_vector():
    assert np.linalg.norm(Bank.load(SHIPPED).detectors, axis=1) == pytest.approx(1, abs=0.1)


def test_a_changed_detector_changes_the_banks_id(tmp_path):
    detectors = np.load(SHIPPED)["detectors"]
    detectors[5, 0] += 0.01
    np.savez(tmp_path / "bank.npz", detectors=detectors)
    assert Bank.load(tmp_path / "bank.npz").id != Bank.load(SHIPPED).id


def test_a_bank_for_other_concepts_is_refused(tmp_path):
    np.savez(tmp_path / "bank.npz", detectors=np.eye(3))
    with pytest.raises(ValueError, match="Rebuild"):
        Bank.load(tmp_path / "bank.npz")
