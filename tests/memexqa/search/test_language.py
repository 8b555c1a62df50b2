from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memexqa.search import plan
from memexqa.search.language import QueryError, compile_query
from memexqa.search.names import Names
from memexqa.search.plan import AllOf, AnyOf, Content, Not
from memexqa.search.sentence import read_sentence

TODAY = date(2024, 11, 20)
SEEDED = settings(derandomize=True, deadline=None, database=None, max_examples=300)
CAT, DOG, SOFA = Content("cat"), Content("dog"), Content("sofa")


def compiled(query):
    return compile_query(query, Names(), TODAY)


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("cat OR dog AND NOT sofa", AnyOf((CAT, AllOf((DOG, Not(SOFA)))))),
        ("(cat OR dog) sofa", AllOf((AnyOf((CAT, DOG)), SOFA))),
        ("cat -dog", AllOf((CAT, Not(DOG)))),
        ("cat on a red sofa -dog", AllOf((Content("cat on a red sofa"), Not(DOG)))),
        ("date:june..august", plan.During("in june..august", yearly=((6, 1), (8, 31)))),
        ("cat dog^2.5", AllOf((CAT, Content("dog", weight=2.5)))),
        ("dog/[.5,1]", Content("dog", scores=(0.5, 1))),
        ('"happy birthday"', Content("happy birthday", phrase=True)),
        ("tag:(cat OR dog)", AnyOf((Content("cat", "tag"), Content("dog", "tag")))),
        ("visual:cat sofa", AllOf((Content("cat", "visual"), SOFA))),
        ("teddy bear OR dog", AnyOf((Content("teddy bear"), DOG))),
        ("date:2019..2020-02", plan.During("in 2019..2020-02", date(2019, 1, 1), date(2020, 2, 29))),
    ],
)
def test_a_query_compiles_by_precedence(query, expected):
    assert compiled(query) == expected


def test_a_query_and_a_sentence_make_the_same_plan():
    sentence = read_sentence("dogs in Lisbon in 2020", Names(), TODAY)
    assert compiled("dogs place:Lisbon date:2020") == sentence


@pytest.mark.parametrize(
    ("query", "position"),
    [
        ("cat AND", 7),
        ("(cat OR dog", 0),
        ("cat OR dog)", 10),
        ("cat OR OR dog", 7),
        ('tag:"open', 4),
        ("dog/[.9,.1]", 3),
        ("date:someday", 5),
        ("date:2021..2019", 5),
        ("place:Lisbon^2", 12),
        ("(" * 40 + "cat OR dog" + ")" * 40, 33),
    ],
)
def test_a_syntax_error_points_at_its_place(query, position):
    with pytest.raises(QueryError, match=f"at character {position + 1} ") as raised:
        compiled(query)
    assert raised.value.position == position


@pytest.mark.parametrize(
    "sentence",
    [
        "a dog (the brown one",
        'a 12" pizza',
        "me at the beach :)",
        "note: sunset at 18:30",
        "a black-and-white cat - asleep",
        "SALT AND",
        "Portland, OR",
        "sign that says DO NOT",
        'a man holds a sign that says "free hugs"',
        "Was it Rome OR ?",
        "the date: a candlelit dinner",
    ],
)
def test_an_ordinary_sentence_is_never_a_syntax_error(sentence):
    assert compiled(sentence) is None


TREES = st.recursive(
    st.sampled_from(["cat", "dog", "sofa"]),
    lambda parts: st.tuples(st.just("NOT"), parts) | st.tuples(st.sampled_from(["AND", "OR"]), parts, parts),
    max_leaves=8,
).filter(lambda tree: not isinstance(tree, str))


def written(tree):
    if isinstance(tree, str):
        return tree
    return f"(NOT {written(tree[1])})" if tree[0] == "NOT" else f"({written(tree[1])} {tree[0]} {written(tree[2])})"


def holds(node, present):
    if isinstance(node, Content):
        return node.text in present
    if isinstance(node, Not):
        return not holds(node.part, present)
    return (all if isinstance(node, AllOf) else any)(holds(part, present) for part in node.parts)


@SEEDED
@given(TREES, st.sets(st.sampled_from(["cat", "dog", "sofa"])))
def test_a_compiled_query_means_what_python_makes_of_it(tree, present):
    query = written(tree)
    assert holds(compiled(query), present) == eval(query.lower(), {w: w in present for w in ("cat", "dog", "sofa")})


@SEEDED
@given(st.lists(st.sampled_from([*'()"^-/[],:', "AND", "OR", "NOT", "tag:", "date:", "cat", " ", "2", "/[0,1]"])))
def test_any_text_compiles_or_is_refused_with_its_place(pieces):
    query = "".join(pieces)
    try:
        assert isinstance(compiled(query), plan.Node | None)
    except QueryError as error:
        assert 0 <= error.position <= len(query)
