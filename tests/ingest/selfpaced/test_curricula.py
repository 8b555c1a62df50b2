from itertools import product

import numpy as np
import pytest
from scipy.optimize import LinearConstraint, linprog, minimize

from ingest.selfpaced.curricula import diverse, ordered, within_region
from ingest.selfpaced.schemes import binary, linear

AGE, SIZE = 0.5, 9
seeds = pytest.mark.parametrize("seed", range(10))


def best_linear_weights(losses, constraint):
    def objective(v):
        return v @ losses + AGE * np.sum(v**2 / 2 - v)

    return minimize(objective, np.zeros(SIZE), bounds=[(0, 1)] * SIZE, constraints=constraint, tol=1e-13).x


def test_diversity_takes_a_harder_sample_from_a_new_group():
    scheme = diverse(binary, np.array([0, 0, 0, 1, 1]), strength=2)
    assert scheme(np.array([0.05, 0.12, 0.18, 0.25, 0.4]), 0.1).tolist() == [1, 1, 0, 1, 0]


@seeds
def test_diversity_picks_the_best_of_all_subsets(seed):
    rng = np.random.default_rng(seed)
    losses, groups = rng.random(SIZE) * 1.2, rng.integers(3, size=SIZE)
    subsets = np.array(list(product([0, 1], repeat=SIZE)))
    spread = sum(np.linalg.norm(subsets[:, groups == group], axis=1) for group in range(3))
    best = subsets[np.argmin(subsets @ (losses - AGE) - AGE * spread)]
    assert diverse(binary, groups)(losses, AGE).tolist() == best.tolist()


@pytest.mark.parametrize(("budget", "expected"), [(0.5, [0.32, 0.36, 0.4]), (9, [0.8, 0.6, 0.4]), (0, [0, 0, 0.4])])
def test_a_region_holds_back_costly_samples(budget, expected):
    scheme = within_region(linear, np.array([1, 0.5, 0]), budget)
    assert scheme(np.array([0.1, 0.2, 0.3]), AGE) == pytest.approx(expected, abs=1e-4)


@seeds
def test_a_region_gives_the_constrained_minimum(seed):
    rng = np.random.default_rng(seed)
    losses, costs = rng.random(SIZE) * 0.6, rng.random(SIZE) * 0.1
    best = best_linear_weights(losses, LinearConstraint(costs, ub=0.05))
    assert within_region(linear, costs, 0.05)(losses, AGE) == pytest.approx(best, abs=1e-4)
    knapsack = linprog(losses - AGE, A_ub=[costs], b_ub=[0.05], bounds=(0, 1)).x
    assert within_region(binary, costs, 0.05)(losses, AGE) == pytest.approx(knapsack, abs=1e-4)


def test_a_region_that_nothing_can_satisfy_is_refused():
    with pytest.raises(ValueError, match="negative"):
        within_region(linear, np.ones(2), -1)


def test_a_later_sample_never_outweighs_an_earlier_one():
    assert ordered(linear, np.arange(3))(np.array([0.4, 0.1, 0.3]), AGE) == pytest.approx([0.5, 0.5, 0.4])


@seeds
def test_tiers_in_separate_chains_give_the_constrained_minimum(seed):
    rng = np.random.default_rng(seed)
    losses, tiers, chains = rng.random(SIZE) * 0.7, rng.integers(3, size=SIZE), rng.integers(2, size=SIZE)
    earlier, later = np.nonzero((tiers[:, None] < tiers) & (chains[:, None] == chains))
    best = best_linear_weights(losses, LinearConstraint(np.eye(SIZE)[earlier] - np.eye(SIZE)[later], lb=0))
    assert ordered(linear, tiers, chains)(losses, AGE) == pytest.approx(best, abs=1e-4)
