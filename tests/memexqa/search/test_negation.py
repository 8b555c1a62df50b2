from datetime import date

import pytest

from memexqa import BadInput
from memexqa.search import plan
from memexqa.search.names import Names
from memexqa.search.sentence import read_sentence


def sides(text):
    parts = plan.conjuncts(read_sentence(text, Names(), date(2024, 1, 1)))
    return [p.text for p in parts if isinstance(p, plan.Content)], [
        p.part.text for p in parts if isinstance(p, plan.Not)
    ]


@pytest.mark.parametrize(
    ("text", "wanted", "unwanted"),
    [
        ("no dogs", [], ["dogs"]),
        ("photos without people", [], ["people"]),
        ("photos with no cars in them", [], ["cars"]),
        ("Beach, NO people", ["Beach"], ["people"]),
        ("beach with no people or dogs", ["beach"], ["people", "dogs"]),
        ("beach no people no dogs", ["beach"], ["people", "dogs"]),
        ("cats and dogs but not horses", ["cats", "dogs"], ["horses"]),
        ("pets except cats", ["pets"], ["cats"]),
        ("empty street with nobody in it", ["empty street"], ["people"]),
        ("car park without red cars", ["car park"], ["red cars"]),
        ("sunny beach without any other people in the background", ["sunny beach"], ["people"]),
        ("two children play on a sandy beach without dogs", ["two children play on a sandy beach"], ["dogs"]),
    ],
)
def test_what_is_denied_is_excluded(text, wanted, unwanted):
    assert sides(text) == (wanted, unwanted)


@pytest.mark.parametrize(
    "text",
    [
        "no entry sign",
        "gato no sofa",
        "A man climbs a steep rock with no shirt",
        "A man is rock climbing without a shirt",
        "A man with no hat is holding a football",
        "dog that is not on the sofa",
        "no",
    ],
)
def test_a_denial_that_describes_the_picture_is_left_to_the_model(text):
    assert sides(text) == ([text], [])


def test_an_endless_list_of_denials_is_refused():
    with pytest.raises(BadInput, match="at most 32"):
        sides("beach without " + ", ".join(f"x{n}" for n in range(33)))


def test_a_search_leaves_out_what_it_denies(family):
    assert family.search("fruit without apples").total == 2
    assert family.search("no apples").total == family.search("photos").total - 4
