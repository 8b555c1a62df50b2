from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memexqa import BadInput
from memexqa.answers.phrasing import photos
from memexqa.answers.understanding import understand
from memexqa.search import plan
from memexqa.search.names import Names
from memexqa.search.sentence import read_sentence

TODAY = date(2024, 11, 20)
NAMES = Names()
for person in ("Maya", "Tom Okafor", "Tom Lind", "Rose", "April", "Will", "José Núñez", "Ana Brown", "Reading Jones"):
    NAMES.add("person", person)
NAMES.add("folder", "Ski week")
NAMES.add("folder", "Camera Roll")
for city, code, region in (("Lisbon", "PT", "Lisbon"), ("Reading", "GB", "England")):
    NAMES.cities[city].append((code, region))
    NAMES.regions.add((code, region))


def described(node):
    match node:
        case plan.AllOf():
            return [described(part) for part in node.parts]
        case plan.AnyOf():
            return {"or": [described(part) for part in node.parts]}
        case plan.Not():
            return {"not": described(node.part)}
        case plan.During():
            return f"{node.first}..{node.last}"
        case plan.Labelled():
            return f"{node.field}:{'|'.join(node.names)}"
        case plan.InPlace():
            return f"place:{node.label}"
        case plan.Content():
            return node.text
    return type(node).__name__


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("dogs with Maya in Lisbon last summer", ["dogs", "person:Maya", "place:Lisbon", "2024-06-01..2024-08-31"]),
        ("show me photos of my dog", "dog"),
        ("lisbon trams", ["trams", "place:Lisbon"]),
        ("Tom", "person:Tom Okafor|Tom Lind"),
        ("tom lind on a bike", ["bike", "person:Tom Lind"]),
        ("jose nunez", "person:José Núñez"),
        ("Maya's birthday cake", ["birthday cake", "person:Maya"]),
        ("a rose", "rose"),
        ("red rose", "red rose"),
        ("picnic with rose", ["picnic", "person:Rose"]),
        ("with April", "person:April"),
        ("April 2020", "2020-04-01..2020-04-30"),
        ("girl reading a book", "girl reading a book"),
        ("photos from reading", "place:Reading"),
        ("Lisbon or Reading", {"or": ["place:Lisbon", "place:Reading"]}),
        ("sunsets in Morocco", ["sunsets", "place:Morocco"]),
        ("beach without people", ["beach", {"not": "people"}]),
        ("Maya, Rose or Will", {"or": ["person:Maya", "person:Rose", "person:Will"]}),
        ("without Maya and Rose", {"not": {"or": ["person:Maya", "person:Rose"]}}),
        ("in Lisbon or Helsinki", {"or": ["place:Lisbon", "place:Helsinki"]}),
        ("Brown bears", "Brown bears"),
        ("videos of a brown dog playing outside", ["brown dog playing outside", "OfKind"]),
        ("cats and dogs", ["cats", "dogs"]),
        ("fish and chips", "fish and chips"),
        ("videos of Maya", ["person:Maya", "OfKind"]),
        ("video game", "video game"),
        ("road trip with Maya", ["road trip", "person:Maya"]),
        ("ski week", {"or": ["folder:Ski week", "ski week"]}),
        ("camera roll", "camera roll"),
        ("A man in a Denver jersey runs along a wet street at night .", None),
        ("Two boys in Victoria shirts throw a ball", None),
    ],
)
def test_a_search_becomes_filters_and_content(sentence, expected):
    assert described(read_sentence(sentence, NAMES, TODAY)) == (expected or sentence)


@pytest.mark.parametrize(
    ("question", "operation", "expected"),
    [
        ("When did we last go hiking?", "when", "hiking"),
        ("when did we last ski", "when", "ski"),
        ("How many times did I have sushi last week?", "count", ["sushi", "2024-11-11..2024-11-17"]),
        ("Can you tell me when we first spotted a red panda?", "when", "red panda"),
        ("Will you check if we saw a hot dog in Lisbon?", "exists", ["hot dog", "place:Lisbon"]),
        ("Show me photos where Maya is swimming", "show", ["swimming", "person:Maya"]),
        ("a man who is fishing", "show", "man who is fishing"),
        ("I'm clearing out my phone. How many Lisbon pictures are on my camera roll?", "count", "place:Lisbon"),
        ("any idea when we were last in Lisbon", "when", "place:Lisbon"),
        ("I bought a lamp in 2020. Where?", "where", ["lamp", "2020-01-01..2020-12-31"]),
        ("When I was in Lisbon, did I get a shot of a quokka?", "exists", ["quokka", "place:Lisbon"]),
        ("We did Lisbon. Where was the trip after that?", "where", "Around"),
        ("What's the total number of photos from the previous calendar year?", "count", "2023-01-01..2023-12-31"),
        ("It's Maya's birthday soon. When was my last picture with them?", "when", "person:Maya"),
        ("latest tram photo date", "when", "tram"),
        ("How long did the Lisbon trip last?", "duration", "place:Lisbon"),
    ],
)
def test_a_question_loses_its_frame(question, operation, expected):
    asked = understand(question, NAMES, TODAY)
    assert (asked.operation, described(asked.filter)) == (operation, expected)


PIECES = "when did we last how many in with not or and May Rose Tom Lisbon Reading dogs 2020 summer ski week trip after at home , . ? ' \" ( é 東".split()  # noqa: E501, SIM905


@settings(derandomize=True, deadline=None, database=None, max_examples=400)
@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=12).map(" ".join) | st.text(min_size=1, max_size=40))
def test_any_text_gives_a_plan_that_can_be_put_into_words(text):
    try:
        asked = understand(text, NAMES, TODAY)
    except BadInput:
        return
    assert "photos" in photos(asked.filter) or "videos" in photos(asked.filter)
    assert all(
        leaf.text.strip() or not text.strip() for leaf in plan.leaves(asked.filter) if isinstance(leaf, plan.Content)
    )
