import numpy as np
import pytest

from memexqa.search.admm import couple

X = np.array([[1, 0, 1], [1, 1, 0], [0, 1, 0], [0, 0, 1]])
Y, QUERY = np.array([1, 1, -1, -1]), np.array([1, 0, 0])


@pytest.mark.parametrize(
    ("pull", "sparsity", "expected"),
    [(0.5, 0, [1.2857, -0.4286, -0.4286]), (0.5, 0.5, [1, -0.1667, -0.3333]), (1e6, 0.5, [1, 0, 0])],
)
def test_coupling_gives_its_reference_values(pull, sparsity, expected):
    assert couple(X, Y, QUERY, 2, pull, sparsity) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("seed", range(10))
def test_the_result_meets_the_conditions_of_the_optimum(seed):
    rng = np.random.default_rng(seed)
    rows, labels, query = rng.normal(size=(12, 20)) / 4, rng.choice([-1, 1], 12), rng.normal(size=20) / 4
    pull, sparsity, concepts = rng.choice([0.1, 1, 5]), 0.4, 14
    weights = couple(rows, labels, query, concepts, pull, sparsity)
    slope = rows.T @ (rows @ weights - labels) + 2 * pull * (weights - query)
    penalty, zero = sparsity * (np.arange(20) < concepts), weights == 0
    assert slope[~zero] == pytest.approx((-penalty * np.sign(weights))[~zero], abs=1e-3)
    assert (np.abs(slope[zero]) <= penalty[zero] + 1e-3).all()
