from functools import partial

import numpy as np
import pytest

from ingest.selfpaced.schemes import binary, linear, logarithmic, mixture

AGE, SURE_AGE = 0.5, 0.2
GAMMA, ZETA = AGE * SURE_AGE / (AGE - SURE_AGE), 1 - AGE
MIXTURE = partial(mixture, sure=SURE_AGE / AGE)


@pytest.mark.parametrize(
    ("scheme", "expected"),
    [(binary, [1, 1]), (linear, [0.8, 0.4]), (logarithmic, [0.7370, 0.3219]), (MIXTURE, [1, 0.4444])],
)
def test_weights_fall_from_one_at_no_loss_to_zero_at_the_age(scheme, expected):
    assert scheme(np.array([0, 0.1, 0.3, 0.5, 0.6]), AGE) == pytest.approx([1, *expected, 0, 0], abs=1e-4)


@pytest.mark.parametrize(
    ("scheme", "regulariser"),
    [
        (binary, lambda v: -AGE * v),
        (linear, lambda v: AGE * (v**2 / 2 - v)),
        (logarithmic, lambda v: ZETA * v - ZETA**v / np.log(ZETA)),
        (MIXTURE, lambda v: -GAMMA * np.log(v + GAMMA / AGE)),
    ],
)
def test_each_scheme_minimises_its_regulariser(scheme, regulariser):
    losses, grid = np.random.default_rng(0).random(40), np.linspace(0, 1, 10_001)
    best = grid[np.argmin(np.outer(losses, grid) + regulariser(grid), axis=1)]
    assert scheme(losses, AGE) == pytest.approx(best, abs=1e-4)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("scheme", [binary, linear, logarithmic, mixture])
def test_weights_stay_between_zero_and_one_at_any_age(scheme):
    losses, ages = np.meshgrid([0, 1e-9, 0.5, 1, 1e6], [1e-8, 0.01, 1, 50])
    weights = scheme(losses.ravel(), ages.ravel())
    assert ((weights >= 0) & (weights <= 1)).all()
