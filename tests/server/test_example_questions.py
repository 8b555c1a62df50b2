"""The questions that the product exists for, over the API."""

from datetime import date

import pytest

from memexqa import Library
from server import create_app
from tests import album
from tests.stand_in import Colours


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    folder = tmp_path_factory.mktemp("examples")
    album.fill_life(folder / "photos")
    with Library(folder / "library", model=Colours()) as library:
        library.add(folder / "photos", quick=True)
        client = create_app(library).test_client()
        client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {library.access.new_token('phone')}"

        def post(question, after=None):
            body = {"question": question, "look": False, "conversation": after and after["conversation"]}
            reply = client.post("/api/v1/ask", json=body)
            assert reply.status_code == 200, reply.json
            return reply.json

        for statement in ("Remember that Rex is my dog", "Tom Lind is my brother"):
            assert post(statement)["kind"] == "noted"
        yield post


def captions(answer):
    return [item["description"] for item in answer["evidence"]]


def test_the_photo_of_my_dog(ask):
    assert captions(ask("Show me the photo of my dog.")) == ["Our dog Rex asleep"]


def test_the_last_hike(ask):
    answer = ask("What was the last time we went hiking?")
    assert (answer["value"], captions(answer)) == ("2019-10-12", ["Hiking in the dales"])


def test_the_hotel_of_the_last_trip(ask):
    answer = ask("What's the name of that amazing hotel in our last trip to SF?")
    assert "Fairmont" in answer["value"] and captions(answer)[0] == "The lobby of the Fairmont Hotel"


def test_the_venue_of_my_brothers_graduation(ask):
    answer = ask("Where was my brother's graduation ceremony in 2013?")
    assert "Town Hall" in answer["value"] and answer["evidence"][0]["people"] == ["Tom Lind"]


def test_sushi_is_counted_in_meals(ask):
    answer = ask("How many times have I had sushi last week?")
    assert (answer["value"], captions(answer)) == (2, ["Sushi"] * 3)


def test_the_day_after_the_wedding_and_who_was_there(ask):
    answer = ask("What did we do the day after the wedding?")
    assert "picnic" in answer["value"].lower() and captions(answer) == ["Picnic"] * 2
    assert sorted(ask("And who was there?", answer)["value"]) == ["Ana", "Maya", "Rose"]


def test_a_conversation_of_five_turns(ask):
    answer, values = None, []
    for question in (
        "When did we last go hiking?",
        "and before that?",
        "where was that?",
        "who was there?",
        "how long ago was that?",
    ):
        values.append((answer := ask(question, answer))["value"])
    assert values == ["2019-10-12", "2019-07-06", "Nice, France", ["Ana"], (date.today() - date(2019, 7, 6)).days]
