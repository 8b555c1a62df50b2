from datetime import date

import pytest
from PIL import Image, ImageFilter
from skimage import data

from memexqa.replies.answers import Period
from tests.album import shot
from tests.makers import photo


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("Who was with us the day after the wedding?", ["Ana", "Maya", "Rose"]),
        ("How many photos did we take the day before the wedding?", 0),
        ("How many photos did we take in the week after the wedding?", 2),
        ("How many times did we go hiking after the wedding?", 2),
        ("When did we last go hiking before the wedding?", date(2018, 6, 10)),
        ("Where did we go on the next trip after the wedding?", "Nice, France"),
        ("Did we see a banana on the same trip as the wedding?", True),
        ("Did we see a banana on the same day as the wedding?", False),
        ("Did we see an apple on our last trip to SF?", False),
        ("Did we see an apple on our first trip to SF?", True),
        ("Was our last trip to Nice?", False),
        ("Was our last trip to San Francisco?", True),
        ("How many photos did we take the day after the funeral?", None),
        ("How long was our longest trip?", 6),
        ("Where was our longest trip?", "San Francisco, United States"),
        ("How many nights did we stay in Porto?", 1),
        ("Which city have we visited most often?", "San Francisco, United States"),
        ("What's the furthest we have been from home?", "San Francisco, United States"),
        ("Who do I photograph the most?", ["Ana"]),
        ("In which year did we take the most photos?", "2019"),
        (
            "How many years ago was the wedding?",
            date.today().year - 2019 - (date.today() < date.today().replace(month=5, day=18)),
        ),
        ("How many times did we go abroad in 2019?", 4),
        ("How many photos at home in 2018?", 2),
    ],
)
def test_one_part_of_a_question_builds_on_another(life, question, value):
    answer = life.ask(question, look=False)
    assert (sorted(answer.value) if isinstance(answer.value, list) else answer.value) == value, answer.text


def test_a_count_per_year_has_its_series_with_the_gaps(life):
    answer = life.ask("How many photos of Ana per year?")
    assert answer.series == [Period("2013", 1), *(Period(str(y), 0) for y in range(2014, 2019)), Period("2019", 4)]
    assert answer.value == 5 and answer.text.endswith("1 in 2013 and 4 in 2019.")


def test_an_age_needs_a_date_of_birth(life):
    assert "when Maya was born" in life.ask("Maya at three").text
    life.ask("Maya was born on 1 June 2015")
    assert sorted(item.taken_at[:10] for item in life.ask("Maya at three").evidence) == ["2018-06-10", "2019-05-19"]


def test_the_best_are_favourites_then_sharp_and_no_two_alike(library, photos):
    grain = Image.fromarray(data.gravel()).convert("RGB")
    red = Image.blend(grain, Image.new("RGB", grain.size, "red"), 0.6)
    photo(photos / "blurred.jpg", picture=red.filter(ImageFilter.GaussianBlur(6)), taken="2020-01-01T10:00:00")
    photo(photos / "sharp.jpg", picture=red, taken="2020-01-02T10:00:00")
    photo(photos / "other.jpg", picture=Image.new("RGB", (512, 512), "green"), taken="2020-01-03T10:00:00")
    shot(photos, "2020-01-04T10:00", "blue", name="loved.jpg")
    (photos / "loved.jpg.json").write_text(
        '{"title": "loved.jpg", "favorited": true, "photoTakenTime": {"timestamp": "1578132000"}}'
    )
    library.add(photos, quick=True)
    best = [item.path.rsplit("/")[-1] for item in library.ask("Show me the best two photos from 2020").evidence]
    assert best == ["loved.jpg", "sharp.jpg"]
