from datetime import date

import pytest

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
        ("A dog is jumping in the snow", None),
        ("On the ground a boy leans over a football", None),
        ("a photo of a red car", "red car"),
        ("Two boys in Victoria shirts throw a ball", None),
    ],
)
def test_a_search_becomes_filters_and_content(sentence, expected):
    assert described(read_sentence(sentence, NAMES, TODAY)) == (expected or sentence)
