import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from memexqa.search.arrays import greatest_first, is_among, ordered

seeded = settings(derandomize=True, deadline=None, database=None)
RANKS = st.sampled_from([-np.inf, -2.5, -1e-30, -0.0, 0.0, 1e-30, 0.5, 3.0])


@seeded
@given(st.lists(st.integers(-3, 3) | st.integers(-(2**63), 2**63 - 1)))
def test_ordering_is_stable_whatever_the_range(keys):
    assert ordered(np.array(keys, np.int64)).tolist() == sorted(range(len(keys)), key=keys.__getitem__)


@seeded
@given(st.lists(st.tuples(RANKS, st.integers(0, 3))), st.none() | st.integers(0, 9), st.sampled_from(["f4", "f8"]))
def test_the_first_few_are_those_of_a_full_sort(rows, count, precision):
    ranks, times = np.array([rank for rank, _ in rows], precision), np.array([time for _, time in rows], int)
    assert greatest_first([ranks, times], count).tolist() == np.lexsort((-times, -ranks))[:count].tolist()


@seeded
@given(st.lists(st.integers(0, 20)), st.lists(st.integers(0, 12)))
def test_codes_are_found_among_few_and_among_many(codes, wanted):
    assert is_among(np.array(codes, np.int32), wanted).tolist() == [code in wanted for code in codes]
