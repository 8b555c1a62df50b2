from contextlib import suppress
from functools import reduce

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memexqa import BadInput


def test_chips_can_be_asked_again_removed_or_retyped(family):
    answer = family.ask("How many photos of apples with Rose in 2021?")
    assert [(chip.kind, chip.label) for chip in answer.chips] == [
        ("operation", "how many photos"),
        ("content", "apples"),
        ("person", "with Rose Adler"),
        ("time", "in 2021"),
    ]
    form, apples, rose, year = (chip.part for chip in answer.chips)
    plans = [form, apples, rose, year], [form, apples, year], [form, apples, {"text": "in Lisbon"}], [rose]
    assert [family.ask("edited", plan=parts).value for parts in plans] == [3, 4, 1, 3]


@pytest.mark.parametrize(
    "parts",
    [
        "show",
        [{"operation": "dance"}],
        [{"type": "Favourite"}] * 33,
        [{"type": "AllOf", "parts": [{"type": "Favourite"}] * 100}],
        [reduce(lambda part, _: {"type": "Not", "part": part}, range(5000), {"type": "Favourite"})],
        [{"type": "Content", "text": "x" * 20_000}],
        [{"type": "Content", "text": " "}],
        [{"type": "Content", "text": "\ud800"}],
        [{"type": "Like", "vector": [1.0]}],
        [{"type": "AnyOf", "parts": []}],
        [{"type": "During", "label": "", "weekdays": [10**30]}],
    ],
    ids=range(11),
)
def test_a_plan_that_is_malformed_or_too_large_is_refused(family, parts):
    with pytest.raises(BadInput):
        family.ask("edited", plan=parts)


FORMS = st.fixed_dictionaries(
    {"operation": st.sampled_from("show when elapsed where who what count duration exists unsupported".split())},  # noqa: SIM905
    optional={
        "unit": st.sampled_from("items days occasions trips cities country countries people nights years".split()),  # noqa: SIM905
        "order": st.sampled_from(["first", "last"]),
        "extreme": st.sampled_from(["most", "longest", "shortest", "furthest", "best"]),
        "per": st.sampled_from(["year", "month"]),
    },
)
LEAVES = st.sampled_from(
    [
        {"type": "Content", "text": "apple"},
        {"type": "Away", "abroad": True},
        {"type": "AtHome"},
        {"type": "During", "label": "", "first": "0001-01-01", "last": "2019-12-31"},
        {"type": "InPlace", "label": "", "country_codes": ["PT"]},
        {"type": "Labelled", "field": "person", "label": "", "names": ["Ivo", "May"]},
        {"type": "AllOf"},
    ]
)


def nested(inner):
    around = {"type": st.just("Around"), "direction": st.sampled_from(["after", "before", "during"]), "anchor": inner}
    reach = {"one_trip": st.booleans(), "days": st.integers(1, 366), "visit": st.sampled_from(["first", "last"])}
    return st.fixed_dictionaries(around, optional=reach) | st.fixed_dictionaries(
        {"type": st.just("Not"), "part": inner}
    )


def test_any_valid_plan_gets_an_answer(family):
    @settings(derandomize=True, deadline=None, database=None, max_examples=150)
    @given(FORMS, st.lists(st.recursive(LEAVES, nested, max_leaves=3), max_size=2))
    def check(form, parts):
        with suppress(BadInput):
            answer = family.ask("edited", plan=[form, *parts], look=False)
            assert 0 <= answer.confidence <= 1 and answer.text
            assert not {item.id for item in answer.evidence} & {item.id for item in answer.doubtful}

    check()


def test_evidence_comes_ahead_only_of_a_reader(family):
    sent = []
    for question in ("When did I last see an apple?", "What colour was the apple in Lisbon?"):
        family.ask(question, look=False, on_evidence=sent.append)
    assert [[item.place.city for item in items] for items in sent] == [["Lisbon"]]
