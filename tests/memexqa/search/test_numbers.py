import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memexqa.search.numbers import number_in


@pytest.mark.parametrize(
    ("text", "number"),
    {
        "a": 1,
        "twice": 2,
        "3rd": 3,
        "a dozen": 12,
        "twenty-first": 21,
        "a hundred": 100,
        "two thousand three hundred and five": 2305,
        "penultimate": None,
    }.items(),
)
def test_words_make_their_number(text, number):
    assert number_in(text) == number


@settings(derandomize=True, deadline=None, database=None)
@given(st.integers(0, 999_999_999))
def test_figures_are_read_with_or_without_commas(number):
    assert number_in(str(number)) == number_in(f"{number:,}") == number
