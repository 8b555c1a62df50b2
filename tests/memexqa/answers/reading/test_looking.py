import shutil
from pathlib import Path

import numpy as np
import pytest

from memexqa import Library
from memexqa.answers.reading import looking
from memexqa.answers.reading.question import Question
from tests.album import LISBON, OSAKA, shot
from tests.stand_in import COLOURS, Colours


class Eye:
    """Names a plain picture's colour, and counts two of everything."""

    def __init__(self):
        self.asked = []

    def look(self, picture, question):
        self.asked.append(question)
        return min(COLOURS, key=lambda name: np.abs(np.subtract(COLOURS[name], picture.getpixel((9, 9)))).sum())

    def weigh(self, colour, options):
        return np.array([0.0 if colour in option else -9.0 for option in options])

    def answer(self, _):
        return "There are two", -0.2


@pytest.fixture
def eye(monkeypatch):
    monkeypatch.setattr(looking, "picture_reader", lambda: stand_in)
    return (stand_in := Eye())


@pytest.fixture(scope="module")
def fruit(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fruit") / "photos"
    shot(folder, "2021-04-10T10:00", "red", LISBON, name="apple.jpg")
    shot(folder, "2021-10-08T10:00", "yellow", OSAKA, name="banana.jpg")
    shot(folder, "2021-10-09T10:00", "blue", OSAKA)
    with Library(folder.with_name("library"), model=Colours()) as library:
        library.add(folder, quick=True)
        yield library


def test_a_colour_is_seen_in_the_photo_that_fits(fruit, eye):
    reply = fruit.ask("What colour was the banana?")
    assert (reply.value, [Path(item.path).name for item in reply.evidence]) == ("yellow", ["banana.jpg"])
    assert reply.confidence > 0.5


def test_a_count_is_a_number_and_the_reader_is_not_told_how_to_find_the_photo(fruit, eye):
    assert fruit.ask("How many leaves are in the photo of an apple?").value == 2
    assert "photo of" not in eye.asked[0]


def test_choices_are_weighed_by_the_reader(fruit, eye):
    assert fruit.ask("What colour was the apple?", choices=["pale green", "deep red"]).value == "deep red"


@pytest.mark.parametrize(
    ("question", "look"),
    [
        ("What colour was the banana?", False),
        ("What colour was the banana in Lisbon?", True),
        ("What colour was the kayak?", True),
    ],
)
def test_nothing_is_looked_at_without_leave_or_without_a_photo_that_fits(fruit, eye, question, look):
    assert fruit.ask(question, look=look).value is None
    assert not eye.asked


def test_an_answer_from_looking_is_kept_in_its_conversation(fruit, eye):
    conversation = fruit.start_conversation()
    answer = fruit.ask("What colour was the banana?", conversation=conversation)
    assert [(kept.value, kept.confidence) for kept in fruit.conversation(conversation)] == [
        ("yellow", answer.confidence)
    ]


@pytest.mark.parametrize(
    ("question", "others"),
    [
        ("What colour was the apple in the photo of an apple by a gray and blue bowl?", ["blue", "grey"]),
        ("What colour was the apple in the photo of a red apple?", []),
    ],
)
def test_a_colour_that_the_question_gives_to_something_else_counts_against_itself(fruit, eye, question, others):
    with fruit._core.view() as view:
        item = int(np.flatnonzero(view.snapshot.visible)[0])
        named = looking.colour_opinions(view, Question(question), item)[-1]
    assert np.array(looking.COLOURS)[named > 0].tolist() == others
    assert looking.COLOUR_WEIGHTS[-1] < 0


def test_a_photo_that_cannot_be_reached_is_passed_over(library, photos, eye):
    banana = shot(photos, "2021-10-08T10:00", "yellow", OSAKA)
    library.add(photos, quick=True)
    banana.unlink()
    shutil.rmtree(library.path / "thumbnails")
    assert library.ask("What colour was the banana?").value is None
