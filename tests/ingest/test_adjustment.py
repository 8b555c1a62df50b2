import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import minimize

from ingest.adjustment import Adjuster

ANIMAL, DOG, CAT, CAR = range(4)
PARENTS = [-1, ANIMAL, ANIMAL, -1]
SCORES = np.array([0.4, 0.8, 0.3, 0.05])


@pytest.mark.parametrize(("alpha", "expected"), [(1, [0.5, 0.5, 0.2]), (0.5, [0.4917, 0.4917, 0.2235])])
def test_a_parent_is_pooled_with_its_stronger_child_and_weak_concepts_vanish(alpha, expected):
    solution = Adjuster(PARENTS, [], alpha=alpha).solve(SCORES)
    assert solution == pytest.approx(dict(enumerate(expected)), abs=1e-4)


def test_a_photo_of_nothing_has_no_concepts():
    assert Adjuster(PARENTS, []).solve(np.full(4, 0.05)) == {}


def test_the_weaker_of_an_exclusive_pair_goes_with_its_descendants_and_stops_lifting_its_parent():
    adjuster = Adjuster([-1, 0, 1, -1], [(1, 3)], alpha=1)
    assert adjuster.solve(np.array([0.2, 0.6, 0.7, 0.9])) == pytest.approx({0: 0.1, 3: 0.8})


def test_an_excluded_concept_excludes_nothing_itself():
    assert set(Adjuster([-1] * 3, [(1, 2), (0, 1)]).solve(np.array([0.9, 0.7, 0.5]))) == {0, 2}


def test_a_child_numbered_before_its_parent_is_refused():
    with pytest.raises(ValueError, match="after its parent"):
        Adjuster([1, -1], [])


@pytest.mark.parametrize("seed", range(30))
def test_the_solution_is_the_minimum_that_scipy_finds(seed):
    rng = np.random.default_rng(seed)
    size, alpha, beta = 10, rng.uniform(0.3, 1), rng.uniform(0.05, 0.4)
    parents = [int(rng.integers(-1, concept)) for concept in range(size)]
    scores = rng.random(size) ** 2
    roots = np.arange(size)
    for concept, parent in enumerate(parents):
        roots[concept] = concept if parent < 0 else roots[parent]

    def objective(v):
        groups = sum(np.sqrt((roots == r).sum() * (v[roots == r] @ v[roots == r] + 1e-14)) for r in set(roots))
        return 0.5 * np.sum((v - scores) ** 2) + alpha * beta * v.sum() + (1 - alpha) * beta * groups

    children = [concept for concept in range(size) if parents[concept] >= 0]
    hierarchy = {"type": "ineq", "fun": lambda v: v[np.take(parents, children)] - v[children]}
    best = minimize(objective, np.ones(size), bounds=[(0, None)] * size, constraints=hierarchy, tol=1e-12)

    solution = Adjuster(parents, [], alpha, beta).solve(scores)
    ours = np.array([solution.get(concept, 0) for concept in range(size)])
    assert objective(ours) <= best.fun + 1e-7
    assert ours == pytest.approx(best.x, abs=1e-3)


@st.composite
def forests(draw):
    size = draw(st.integers(2, 20))
    parents = [draw(st.integers(-1, concept - 1)) for concept in range(size)]
    pairs = st.lists(st.integers(0, size - 1), min_size=2, max_size=2, unique=True).map(tuple)
    scores = draw(st.lists(st.floats(0, 1, width=32), min_size=size, max_size=size))
    return parents, draw(st.lists(pairs, max_size=8)), np.array(scores, dtype=np.float32)


@settings(derandomize=True, deadline=None, database=None, max_examples=200)
@given(forests())
def test_adjusted_concepts_obey_the_hierarchy_and_the_exclusions(forest):
    parents, exclusions, scores = forest
    adjusted = Adjuster(parents, exclusions).solve(scores)
    assert all(0 < score <= 1 for score in adjusted.values())
    assert all(adjusted[parents[concept]] >= score for concept, score in adjusted.items() if parents[concept] >= 0)
    assert not any(one in adjusted and other in adjusted for one, other in exclusions)
