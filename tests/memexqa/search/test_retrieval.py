from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from memexqa import BadInput, NotFound
from memexqa.search import seen
from memexqa.search.ranking import bm25, lm_jm
from tests.album import LISBON, shot
from tests.makers import photo
from tests.stand_in import COLOURS


def found(library, query, **options):
    return [Path(result.path).stem for result in library.search(query, **options).results]


@pytest.mark.parametrize(
    ("query", "total"),
    [
        ("apples", 4),
        ("fruit", 6),
        ("red", 4),
        ("walrus", 0),
        ("apple OR banana", 6),
        ("fruit NOT apple", 2),
        ("fruit person:Ivo date:2021-04", 2),
        ("apple place:Portugal", 1),
        ("apple/[0,0.2] place:Lisbon", 3),
        ("caption:harukoma", 1),
        ("tag:harukoma", 0),
        ('"lunch at harukoma"', 1),
        ('"harukoma at lunch"', 0),
        ("italy trip", 1),
        ("folder:italy", 1),
        ('"Rose Adler"', 3),
        ("person:(Ivo May)", 1),
        ("?", 0),
        ("photos", 27),
        ("photos on weekends in 2022", 3),
        ("photos in the evening in 2021", 2),
        ("photos at home in 2022", 1),
        ("photos not in the UK in 2022", 2),
    ],
)
def test_results_stop_where_relevance_ends(family, query, total):
    reply = family.search(query, limit=2)
    assert (reply.total, len(reply.results)) == (total, min(total, 2))


def test_without_a_cutoff_all_that_passes_the_filters_is_ranked(family):
    reply = family.search("apples in Lisbon", cutoff=False)
    assert [result.score > 0.5 for result in reply.results] == [True, False, False, False]


def test_a_filter_alone_lists_the_newest_first(family):
    times = [result.taken_at for result in family.search("Lisbon").results]
    assert len(times) == 4 and times == sorted(times, reverse=True)


def test_a_weight_changes_the_order_and_not_the_results(family):
    apples, bananas = (family.search(query).results for query in ("apple^9 OR banana", "apple OR banana^9"))
    assert "apple" in apples[0].concepts and "banana" in bananas[0].concepts
    assert {result.id for result in apples} == {result.id for result in bananas}


def test_a_small_thing_is_found_through_its_region(library, photos):
    picture = Image.new("RGB", (224, 224), COLOURS["grey"])
    picture.paste(COLOURS["red"], (0, 0, 56, 56))
    photo(photos / "corner.png", picture=picture)
    shot(photos)
    library.add(photos)
    assert found(library, "apple") == found(library, "red") == ["corner"]


def test_matches_beyond_the_first_shortlist_are_counted(library, photos, monkeypatch):
    monkeypatch.setattr(seen, "SHORTLIST", 4)
    for number in range(30):
        shot(photos, colour="red" if number < 21 else "blue", at=LISBON if number == 20 else (48.86, 2.35))
    library.add(photos)
    assert library.search("red").total == 21
    assert library.search("red in Lisbon").total == 1


def test_a_folder_that_a_device_named_is_no_evidence(library, photos):
    shot(photos / "DCIM" / "Camera")
    shot(photos / "2019" / "Camera club", name="club.jpg")
    library.add(photos)
    assert found(library, "camera") == ["club"]


def test_like_finds_what_resembles_a_file_from_anywhere(family, tmp_path):
    results = family.search(like=[shot(tmp_path, colour="blue")]).results
    assert [result.place.city for result in results[:2]] == ["Nice", "Nice"]
    with pytest.raises(BadInput, match="not a file"):
        family.search(like=[tmp_path / "missing.jpg"])


def test_a_taught_name_works_in_searches_and_questions(library, photos, tmp_path):
    for number, colour in enumerate(["green"] * 3 + ["blue", "grey", "white", "black"] * 3):
        shot(photos, f"2020-01-{number + 1:02}T10:00", colour, name=f"{colour}{number}.jpg")
    library.add(photos)
    assert found(library, "Rex") == []
    library.teach("Rex", [photos / "green0.jpg", shot(tmp_path, colour="green")])
    assert sorted(found(library, "rex")) == ["green0", "green1", "green2"]

    shot(photos, "2021-01-01T10:00", "green", name="later.jpg")
    library.add(photos)
    assert str(library.ask("When did I last see Rex?").value) == "2021-01-01"
    assert sorted(Path(item.path).stem for item in library.items() if "Rex" in item.concepts) == [
        "green0",
        "green1",
        "green2",
        "later",
    ]

    library.teach("rex", [photos / "blue3.jpg"])
    assert sorted(found(library, "Rex")) == ["blue11", "blue3", "blue7"]
    assert [(lesson.name, len(lesson.examples)) for lesson in library.lessons()] == [("rex", 1)]
    library.forget("REX")
    assert found(library, "Rex") == [] and library.lessons() == []
    with pytest.raises(NotFound):
        library.forget("Rex")


def test_not_this_corrects_a_concept_under_any_spelling_until_it_is_forgotten(library, photos):
    for name in ("a", "b", "c", "d"):
        shot(photos, colour="red", name=f"{name}.jpg")
    library.add(photos)
    wrong = library.item_at(photos / "b.jpg").id
    assert library.reject("visual:apples date:2020", wrong).rejected == [wrong]
    assert sorted(found(library, "apple")) == ["a", "c", "d"]
    assert library.ask("How many photos of apples do I have?").value == 3
    assert ["apple" in library.item_at(photos / name).concepts for name in ("a.jpg", "b.jpg")] == [True, False]
    library.forget("apple")
    assert len(found(library, "apple")) == 4


@pytest.mark.parametrize("name", ["", "?!", "when", "x" * 101])
def test_a_name_that_could_not_be_asked_for_is_refused(library, photos, name):
    with pytest.raises(BadInput):
        library.teach(name, [shot(photos)])


def test_the_ranking_formulas_give_their_reference_values():
    assert bm25(np.array(0.8), np.array(2), mean_length=4, holders=2, items=10) == pytest.approx(1.6823, abs=1e-4)
    assert lm_jm(np.array([0.8, 0]), np.array(2), 0.05, smoothing=0.7) == pytest.approx([-1.8643, -3.3524], abs=1e-4)


def test_an_example_may_be_named_from_the_home_folder(library, photos, monkeypatch):
    red = shot(photos, colour="red")
    library.add(photos)
    monkeypatch.setenv("HOME", str(photos))
    assert library.search(like=[f"~/{red.name}"]).results[0].path == str(red)
