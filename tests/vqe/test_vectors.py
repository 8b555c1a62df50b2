import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vqe.vectors import PARTS, REGIONS, WHOLE, pack, project, unpack


def parts(seed, spread):
    chance = np.random.default_rng(seed)
    vectors = chance.normal(size=768) + spread * chance.normal(size=(PARTS, 768))
    return (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.float32)


@settings(derandomize=True, deadline=None, database=None, max_examples=30)
@given(st.integers(0, 1000), st.sampled_from([0, 0.1, 1]))
def test_stored_vectors_come_back_close_and_project_as_they_unpack(seed, spread):
    exact, direction = parts(seed, spread), parts(seed + 1, 0)[0]
    stored = pack(exact)
    (restored,) = unpack([stored[WHOLE]], [stored[REGIONS]])
    errors = np.linalg.norm(restored - exact, axis=1)
    assert errors[0] < 0.015 and errors.max() < 0.16  # the worst of all 3,003 cases is 0.157
    assert project([stored[WHOLE]], [stored[REGIONS]], direction)[0] == pytest.approx(restored @ direction, abs=1e-4)
