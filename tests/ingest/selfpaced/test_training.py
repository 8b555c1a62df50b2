import subprocess
import sys

import numpy as np
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression

from ingest.selfpaced import WELL, Pace, train, train_by_sampling
from ingest.selfpaced.curricula import ordered
from ingest.selfpaced.linear import AnchoredLinear
from ingest.selfpaced.schemes import binary, linear, logarithmic, mixture

LOOPS = pytest.mark.parametrize("loop", [train, train_by_sampling])


class FirstColumn:
    """Learns nothing, so that a test sets the losses; remembers what it was fitted to."""

    def fit(self, features, labels, sample_weight=None):
        self.seen = features[:, 0].tolist()

    def decision_function(self, features):
        return features[:, 0]


def with_losses(positives, negatives):
    scores = np.concatenate([1 - np.array(positives), np.array(negatives) - 1])
    return scores[:, None], np.arange(len(scores)) < len(positives)


def ages_by_round(features, labels, pace):
    seen = []
    train(FirstColumn(), features, labels, pace=pace, scheme=lambda loss, ages: seen.append(ages) or linear(loss, ages))
    return np.array(seen)


def gaussians(rng, mean, each, spread=1):
    signs = np.repeat([1, -1], each)
    return np.outer(signs, mean) + rng.normal(0, spread, (2 * each, 2)), signs


def noisy(wrong_mean=(-4, 1), wrong_each=60):
    """600 rightly labelled points, then a wrongly labelled cluster for each class."""
    rng = np.random.default_rng(0)
    clean, wrong = gaussians(rng, (1.5, 0), 300), gaussians(rng, wrong_mean, wrong_each, 0.5)
    return np.vstack([clean[0], wrong[0]]), np.concatenate([clean[1], wrong[1]])


def accuracy(model):
    features, signs = gaussians(np.random.default_rng(1), (1.5, 0), 1000)
    return np.mean(np.sign(model.decision_function(features)) == signs)


def anchored():
    return AnchoredLinear(np.zeros(2), 0.01)


@pytest.mark.parametrize("scheme", [binary, linear, logarithmic, mixture])
@pytest.mark.parametrize("learner", [anchored(), LogisticRegression()])
def test_wrong_labels_are_left_out_and_batch_training_is_beaten(learner, scheme):
    features, signs = noisy()
    trained = train(learner, features, signs, scheme=scheme, pace=Pace(stop_round=5))
    assert trained.weights[600:].mean() < 0.05 < 0.5 < trained.weights[:600].mean()
    assert not hasattr(learner, "classes_") and trained.model is not learner
    assert accuracy(trained.model) > accuracy(train(learner, features, signs, pace=Pace(rounds=0)).model) + 0.1


def test_a_trusted_first_tier_escapes_noise_that_captures_plain_self_paced_learning():
    features, signs = noisy(wrong_mean=(-4, 4), wrong_each=200)
    tiers = (np.arange(len(signs)) % 10 > 0) | (np.arange(len(signs)) >= 600)
    well = train(anchored(), features, signs, scheme=ordered(linear, tiers, signs), pace=WELL, start=~tiers)
    assert accuracy(train(anchored(), features, signs, pace=WELL).model) < 0.8
    assert accuracy(well.model) > 0.9


def test_sampling_helps_a_learner_without_sample_weights():
    trained = train_by_sampling(LinearDiscriminantAnalysis(), *noisy(), validate=accuracy)
    assert len(trained.validations) == 13
    assert trained.validations[-1] > trained.validations[0] + 0.1


def test_sampling_draws_in_proportion_to_the_weights():
    trained = train_by_sampling(FirstColumn(), *with_losses([0, 0.5], [0.5, 2]), ages=[1], sizes=[20_000])
    assert trained.weights / 20_000 == pytest.approx([0.5, 0.25, 0.25, 0], abs=0.01)


def test_each_class_ages_from_its_median_loss_until_the_stop_round():
    ages = ages_by_round(*with_losses([0.1, 0.2, 0.9], [0, 0, 3]), Pace(rounds=5, stop_round=3))
    assert ages[:, 0] == pytest.approx([0.2, 0.26, 0.338, 0.338, 0.338])
    assert ages[:, -1] == pytest.approx([0.01, 0.013, 0.0169, 0.0169, 0.0169])


def test_dropout_keeps_each_class_at_its_own_rate_and_draws_anew_each_round():
    kept = ages_by_round(*with_losses([0.5] * 500, [0.5] * 500), WELL) > 0.001
    assert (kept[:, :500].mean(), kept[:, 500:].mean()) == pytest.approx((0.9, 0.5), abs=0.02)
    assert (kept[0] != kept[1]).any()


def test_the_first_model_sees_only_the_start():
    start = np.array([True, False, True, False])
    trained = train(FirstColumn(), *with_losses([0, 3], [0.5, 3]), start=start, pace=Pace(rounds=0))
    assert trained.model.seen == [1, -0.5]


def test_the_previous_model_stays_while_a_class_is_empty():
    samples = with_losses([2, 3], [0, 0])
    assert train(FirstColumn(), *samples, pace=Pace(rounds=2, first_ages=(1, 1))).weights.tolist() == [1] * 4
    assert train_by_sampling(FirstColumn(), *samples, ages=[1]).weights.tolist() == [1] * 4
    assert train_by_sampling(FirstColumn(), *with_losses([2], [2]), ages=[1]).weights.tolist() == [1] * 2


@LOOPS
def test_the_best_validated_round_is_returned(loop):
    models = []
    trained = loop(anchored(), *noisy(), validate=lambda model: models.append(model) or len(models) in (3, 5))
    assert (trained.round, trained.model) == (2, models[2])
    assert len(trained.validations) == len(models)


@pytest.mark.parametrize(("loop", "options"), [(train, {"pace": WELL}), (train_by_sampling, {})])
def test_the_seed_decides_the_result(loop, options):
    first, again, other = (loop(anchored(), *noisy(), seed=seed, **options).model.coef_.tolist() for seed in (1, 1, 2))
    assert first == again != other


@LOOPS
def test_one_class_alone_is_refused(loop):
    with pytest.raises(ValueError, match="both positive and negative"):
        loop(FirstColumn(), np.ones((3, 1)), np.ones(3))


def test_the_core_loads_no_heavy_library():
    code = "import sys, ingest.selfpaced.curricula, ingest.selfpaced.linear; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"sklearn", "scipy", "torch"} & set(loaded)


def test_ageing_without_a_stop_lets_the_wrong_labels_back_in():
    trained = train(anchored(), *noisy(), validate=accuracy)
    assert trained.validations[-1] < 0.8 < 0.9 < accuracy(trained.model)
