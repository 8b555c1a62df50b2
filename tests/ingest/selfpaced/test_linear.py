import numpy as np
import pytest
from scipy.optimize import minimize

from ingest.selfpaced.linear import AnchoredLinear


@pytest.mark.parametrize("strength", [1e-3, 0.1, 10])
@pytest.mark.parametrize(("count", "width"), [(6, 20), (200, 5), (60, 40)])
def test_the_fit_is_the_minimum_that_scipy_finds(count, width, strength):
    rng = np.random.default_rng(count)
    signs = np.where(np.arange(count) < count // 4 + 1, 1, -1)
    features = rng.normal(size=(count, width)) + 0.3 * signs[:, None] + 2
    start, weights = rng.normal(size=width), rng.random(count)
    balanced = weights / np.array([2 * weights[signs == sign].sum() for sign in signs])

    def objective(point):
        slack, shift = np.maximum(1 - signs * (features @ point[:-1] + point[-1]), 0), point[:-1] - start
        pull = -2 * balanced * slack * signs
        gradient = np.append(pull @ features + 2 * strength * shift, pull.sum())
        return balanced @ slack**2 + strength * shift @ shift, gradient

    best = minimize(objective, np.zeros(width + 1), jac=True, tol=1e-10)
    model = AnchoredLinear(start, strength).fit(features, signs, sample_weight=weights)
    assert objective(np.append(model.coef_, model.intercept_))[0] == pytest.approx(best.fun, rel=1e-3)


def test_a_start_that_already_separates_the_samples_is_kept():
    model = AnchoredLinear(np.array([3.0, 1.0]), 0.1).fit(np.array([[1.0, 0], [-1, 0]]), np.array([True, False]))
    assert model.coef_.tolist() == [3, 1]


def test_repeating_the_negatives_changes_nothing():
    features, labels = np.random.default_rng(0).normal(size=(10, 3)), np.arange(10) < 5
    rows = np.repeat(np.arange(10), np.where(labels, 1, 30))
    once = AnchoredLinear(np.ones(3), 0.1).fit(features, labels)
    repeated = AnchoredLinear(np.ones(3), 0.1).fit(features[rows], labels[rows])
    assert repeated.decision_function(features) == pytest.approx(once.decision_function(features), abs=1e-3)


def test_a_second_fit_forgets_the_first():
    features, labels = np.random.default_rng(0).normal(size=(40, 3)), np.arange(40) < 15
    fresh = AnchoredLinear(np.ones(3), 0.1).fit(features, labels)
    used = AnchoredLinear(np.ones(3), 0.1).fit(features, features[:, 0] < 0).fit(features, labels)
    assert used.decision_function(features) == pytest.approx(fresh.decision_function(features), abs=1e-2)


def test_one_class_alone_or_no_pull_is_refused():
    with pytest.raises(ValueError, match="both positive and negative"):
        AnchoredLinear(np.ones(2), 1).fit(np.eye(2), np.array([1, -1]), sample_weight=np.array([1.0, 0]))
    with pytest.raises(ValueError, match="above zero"):
        AnchoredLinear(np.ones(2), 0)
