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
        ("no tourists", [], ["tourists"]),
        ("animals other than dogs", ["animals"], ["dogs"]),
        ("animals apart from dogs", ["animals"], ["dogs"]),
        ("anything but dogs", [], ["dogs"]),
        ("neither dogs nor cats", [], ["dogs", "cats"]),
        ("photos that don't have people", [], ["people"]),
        ("beach withot people", ["beach"], ["people"]),
        ("beach no peple", ["beach"], ["peple"]),
        ("a kitchen without a fridge", ["a kitchen"], ["fridge"]),
        ("dog that is not on the sofa", ["dog"], ["sofa"]),
        ("dogs not in the snow", ["dogs"], ["snow"]),
        ("man not wearing a hat", ["man"], ["hat"]),
        ("man without a hat and a coat", ["man"], ["hat", "coat"]),
        ("street without cars at night", ["street at night"], ["cars"]),
        ("cats without dogs in the kitchen", ["cats in the kitchen"], ["dogs"]),
        ("table with no food on it", ["table"], ["food"]),
        ("no people at the beach", ["the beach"], ["people"]),
        ("kitchen with no people and a dog", ["kitchen", "dog"], ["people"]),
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
        "A man waves to a child that is not on the boat",
        "Man with no shirt on a skateboard",
        *("no", "no 5", "No 10", "no entry", "no parking", "no swimming", "jersey with no 10"),
    ],
)
def test_a_denial_that_describes_the_picture_is_left_to_the_model(text):
    assert sides(text) == ([text], [])


@pytest.mark.parametrize(
    ("text", "condition"),
    [
        ("dogs without videos", plan.Not(plan.OfKind("video"))),
        ("photos of dogs, no videos", plan.Not(plan.OfKind("video"))),
        ("dogs but not favourites", plan.Not(plan.Favourite())),
        ("dogs not at home", plan.Not(plan.AtHome())),
        ("dogs away from home", plan.Away()),
    ],
)
def test_a_denied_kind_of_item_is_left_out_rather_than_asked_for(text, condition):
    assert read_sentence(text, Names(), date(2024, 1, 1)) == plan.all_of([plan.Content("dogs"), condition])


def test_no_as_an_answer_denies_nothing():
    assert plan.OfKind("video") in plan.conjuncts(read_sentence("No, videos", Names(), date(2024, 1, 1)))


def test_an_endless_list_of_denials_is_refused():
    with pytest.raises(BadInput, match="at most 32"):
        sides("beach without " + ", ".join(f"x{n}" for n in range(33)))


def test_an_endless_list_of_wanted_things_is_refused():
    with pytest.raises(BadInput, match="at most 32"):
        sides("cat and dog or " * 130 + "cat")


def test_a_search_leaves_out_what_it_denies(family):
    assert family.search("fruit without apples").total == 2
    assert family.search("no apples").total == family.search("photos").total - 4
