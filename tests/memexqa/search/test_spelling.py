"""With the real vocabulary and text tower."""

import pytest

from memexqa.indexing.derived.snapshot import Snapshot
from memexqa.search.spelling import respell
from tests.album import shot
from vqe.siglip import Siglip


def read(text):
    spelled = respell(model := Siglip(), Snapshot([]), text)
    return spelled.text if spelled.concept is None else model.bank().vocabulary.names[spelled.concept]


@pytest.mark.parametrize(
    ("meant", "spellings"),
    [
        ("elephant", "elefant, elefent, Elefants, elephnat, ÉLÉPHANTS, ellephant"),
        ("dog", "dgo, DOGS, Hund, chien, 犬, собака"),
        ("beach", "beack, bech, plage"),
        ("cat", "kissa, Katze"),
        ("giraffe", "girrafe, girafe"),
        ("bicycle", "bycicle"),
        ("airplane", "airplain"),
        ("birthday cake", "birthady cakes"),
        ("ice cream", "icecream"),
        ("teddy bear", "teddybears"),
        ("bird", "brid"),
        ("snowman", "snowmen"),
        ("red car", "red cars"),
        ("gargoyle", "gargoyles"),
        ("cafe terrace", "café terrace"),
        ("a dog running in the snow", "a dog runing in the snwo"),
        ("elephant at the zoo", "elefant at the zoo"),
    ],
)
def test_the_ways_of_writing_a_thing_are_one_search(meant, spellings):
    assert {read(text) for text in spellings.split(", ")} == {meant}


@pytest.mark.parametrize(
    "text",
    [
        *("quokka", "theremin", "bittern", "rapids", "red shorts", "two cars"),
        *("Liesl", "Jorge", "maya", "walking with Ellefant"),
        *("liesl", "tigger", "catan", "maisy", "teagan", "furby", "bris", "agra", "Cusco"),
        *("ein hund am strand", "perro en la playa", "thé vert", "mañana"),
    ],
)
def test_rare_words_names_and_other_languages_are_left_alone(text):
    assert read(text) == text


def test_a_typo_finds_and_counts_the_same_photos_and_is_reported(family):
    typed, meant = family.search("bananna"), family.search("banana")
    assert typed.results == meant.results != []
    assert (typed.corrected, meant.corrected) == ({"bananna": "banana"}, {})
    assert family.ask("How many photos of banannas do I have?").value == 2
    assert family.search('"bananna"').total == 0


def test_a_place_without_photos_is_one_search_by_its_initials_and_its_name(library, photos):
    shot(photos, name="short.jpg", description="NYC marathon")
    shot(photos, name="long.jpg", description="New York marathon")
    library.add(photos, quick=True)
    assert library.search("NYC").total == library.search("nyc").total == 2


def test_a_word_that_the_library_holds_is_no_typo(library, photos):
    shot(photos, colour="yellow")
    shot(photos, name="band.jpg", description="Bananna in concert")
    library.add(photos, quick=True)
    assert [result.path for result in library.search("bananna").results] == [str(photos / "band.jpg")]
