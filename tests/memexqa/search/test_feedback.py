import numpy as np
import pytest

from ingest.detectors.refining import average_precision
from ingest.selfpaced.schemes import mixture
from memexqa.search.feedback import Feedback, most_likely, pseudo_labels
from vqe.calibration import logit


def test_pseudo_positives_have_the_highest_joint_likelihood_and_not_the_highest_mean():
    odds = logit(np.array([[0.99, 0.7, 0.6, 0.2], [0.35, 0.7, 0.9, 0.4]]))
    assert odds.sum(axis=0) == pytest.approx([3.9761, 1.6946, 2.6027, -1.7918], abs=1e-4)
    assert most_likely(odds, 2).tolist() == [0, 2]


def test_labels_and_weights_give_their_reference_values():
    labels, losses = pseudo_labels(np.array([[0.8, -1.5], [0.6, -0.9]]))
    assert labels.tolist() == [1, -1]
    assert mixture(losses, 0.5, sure=0.4) == pytest.approx([0.4444, 1], abs=1e-4)


@pytest.mark.parametrize("seed", range(3))
def test_feedback_mends_a_noisy_ranking(seed):
    rng, truth = np.random.default_rng(seed), np.arange(200) < 30
    modalities = [(rng.normal(size=(200, 16)) + 1.2 * truth[:, None] * rng.normal(size=16)) / 6 for _ in range(2)]
    scores = [truth[:100] + rng.normal(size=100) for _ in modalities]
    feedback = Feedback(modalities, 100)
    first = feedback.mmprf(scores, 10)
    before, mmprf, spar = (
        average_precision(np.sum(each, axis=0), truth[:100]) for each in (scores, first, feedback.spar(first, 10))
    )
    assert before < 0.95 < min(mmprf, spar)
