"""Moments in videos, and what is said, heard and printed."""

from datetime import date
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ingest.record import Passage
from memexqa import Library
from memexqa.catalog.changes import log_changes
from memexqa.catalog.listing import find_listing
from memexqa.catalog.passages import save_passages
from memexqa.errors import BadInput
from memexqa.search.language import QueryError, read_search
from memexqa.search.moments import paired
from memexqa.search.names import Names
from memexqa.search.plan import AllOf, AnyOf, Content, During, Timed, leaves
from memexqa.search.quoting import Span, printed_spans, spoken_spans
from tests.makers import photo, video
from tests.memexqa.indexing.scenes import plain
from tests.stand_in import Colours

PASSAGES = {
    "party.mp4": [
        Passage("speech", "Are you ready? Happy", 0.9, 1, 3, (1, 1.2, 1.4, 2.5)),
        Passage("speech", "birthday, dear Maya!", 0.9, 3, 4.5, (3, 3.5, 4)),
        Passage("sound", "applause", 0.9, 6, 8),
        Passage("sound", "rain", 0.3, 0, 8),
    ],
    "talk.mp4": [Passage("speech", "I was happy on my birthday and ate a banana", 0.9, 0, 5)],
    "bill.jpg": [Passage("print", "HARB0UR LANEBAKERY\nOrder 48215\nTotal\t13.40")],
    "sign.jpg": [Passage("print", "Grand Hotel\nMiramare\nWelcome to our house")],
}


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("recorded") / "photos"
    for name, colours in (("party.mp4", ("grey", "red", "blue")), ("talk.mp4", ("blue", "green", "red"))):
        video(folder / name, frames=[plain(colour) for colour in colours for _ in range(15)])
    photo(folder / "bill.jpg", picture=plain("white"))
    photo(folder / "sign.jpg", picture=plain("black"), taken="2021-01-01T10:00:00")
    with Library(folder.with_name("library"), model=Colours()) as library:
        library.add(folder, quick=True)
        for item in list(library.items()):
            with library._core.database.writing() as connection:
                listing = find_listing(connection, item.id)
                save_passages(connection, listing.hash, PASSAGES[Path(item.path).name])
                log_changes(connection, [listing.item_id])
        yield library


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("red", {"party.mp4": 3, "talk.mp4": 6}),
        ("apple", {"party.mp4": 3, "talk.mp4": 6}),
        ("green", {"talk.mp4": 3}),
        ("kind:video", {"party.mp4": None, "talk.mp4": None}),
        ("TBefore(red, blue)", {"party.mp4": 3}),
        ("blue and then red", {"talk.mp4": 0}),
        ("grey, then red, then blue", {"party.mp4": 0}),
        ("TWindow(1, red, blue)", {"party.mp4": 3}),
        ("TWindow(4, red, blue)", {"party.mp4": 3, "talk.mp4": 0}),
        ("TBefore(speech:birthday, audio:applause)", {"party.mp4": 3}),
        ("TBefore(sound:applause, speech:birthday)", {}),
        ('someone says "dear Maya"', {"party.mp4": 3.5}),
        ("someone says ready happy birthday", {"party.mp4": 1.4}),
        ("ready happy birthday", {"party.mp4": 1.4}),
        ("someone says are you", {"party.mp4": 1}),
        ("the video where grandma says are you ready", {"party.mp4": 1}),
        ('someone says "ready" and then the sound of applause', {"party.mp4": 1.4}),
        ('the sound of applause and then someone says "ready"', {}),
        ('someone says "ready" or "banana"', {"party.mp4": 1.4, "talk.mp4": 0}),
        ('someone says "ready" and "banana"', {}),
        ("videos where you can hear applause", {"party.mp4": 6}),
        ("red followed by blue", {"party.mp4": 3}),
        ('someone says "thanks for coming"', {}),
        ('someone says "dear Maya" in 2019', {}),
        ("the sound of applause", {"party.mp4": 6}),
        ("the sound of clapping", {"party.mp4": 6}),
        ("the sound of rain", {}),
        ("Harbour Lane Bakery", {"bill.jpg": None}),
        ("my receipt from Harbour Lane", {"bill.jpg": None}),
        ("print:48215", {"bill.jpg": None}),
        ('print:"order 48216"', {}),
        ("a sign that says hotel miramare", {"sign.jpg": None}),
        ("print:horse", {}),
    ],
)
def test_a_search_finds_the_item_and_the_second(recorded, query, expected):
    found = {Path(result.path).name: result.moment for result in recorded.search(query).results}
    assert found.keys() == expected.keys()
    for name, second in expected.items():
        assert found[name] == (None if second is None else pytest.approx(second + 0.2, abs=0.25))


def test_words_in_order_come_before_the_same_words_apart(recorded):
    first, second = recorded.search('someone says "happy birthday"').results
    assert (Path(first.path).name, first.moment) == ("party.mp4", 2.5)
    assert first.score > 0.9 > 0.5 > second.score


def test_talk_of_a_thing_is_shown_but_proves_nothing(recorded):
    assert [Path(result.path).name for result in recorded.search("banana").results] == ["talk.mp4"]
    assert recorded.ask("When did we see a banana?").value is None


def test_a_video_shows_the_concepts_of_all_its_shots(recorded):
    party = next(item for item in recorded.items() if item.path.endswith("party.mp4"))
    assert {"red wall", "blue wall"} <= party.concepts.keys()
    assert [passage.start for passage in recorded.passages(party.id)] == [0, 1, 3, 6]


def read(text):
    return read_search(text, Names(), date(2024, 11, 20))


def test_order_in_a_video_compiles_from_both_languages():
    assert read("TBefore(candles,cake)") == read("candles and then cake") == Timed(Content("candles"), Content("cake"))
    assert read("TBefore(cat, dog)^2") == Timed(Content("cat", weight=2), Content("dog", weight=2))
    assert read("TWindow(2.5, (cat OR dog), ocr:exit)") == Timed(
        AnyOf((Content("cat"), Content("dog"))), Content("exit", "print"), 2.5
    )


@pytest.mark.parametrize(
    "text",
    [
        "a man reading a newspaper",
        "people singing in a choir",
        "someone yelling at a dog",
        "she sings with her guitar",
        "a funny saying on a mug",
        "then and now",
        "sound of music poster",
        "Sound of Music",
        "hear no evil",
    ],
)
def test_an_ordinary_description_is_no_quotation_sound_or_order(text):
    assert read(text) == Content(text)


@pytest.mark.parametrize(
    "text",
    [
        "someone singing karaoke",
        "people saying goodbye at the airport",
        "a kid with the word puzzle",
        'a girl reading "Emma"',
        "a boy followed by his dog",
    ],
)
def test_wording_that_may_describe_a_picture_finds_that_too(text):
    assert isinstance(found := read(text), AnyOf)
    assert Content(text) in leaves(found)


@pytest.mark.parametrize("said", ["thank you", "see you in May", "we are in Paris", "hello and then goodbye"])
def test_words_without_quotation_marks_are_kept_whole(said):
    assert Content(said, "speech", phrase=True) in leaves(read(f"someone says {said}"))


@settings(derandomize=True, deadline=None, database=None, max_examples=200)
@given(st.lists(st.sampled_from([*"\"'“”.,: ", " says", " that", " sound of", " then", " or", " a", " dog"])))
def test_any_jumble_of_that_wording_is_read(pieces):
    assert read(" ".join(f"someone{''.join(pieces)}".split()))


def test_too_long_a_chain_is_refused(recorded):
    with pytest.raises(BadInput, match="At most 8 things"):
        recorded.search("TBefore(red, " * 8 + "blue" + ")" * 8)


def test_the_words_of_a_hidden_item_are_not_found(recorded):
    queries = ("Miramare", "print:Miramare", "a sign that says hotel miramare")
    (sign,) = recorded.search(queries[0]).results
    recorded.correct(sign.id, hidden=True)
    found = [result.id for query in queries for result in recorded.search(query, cutoff=False).results]
    recorded.correct(sign.id, hidden=None)
    assert sign.id not in found


def test_no_date_is_looked_for_inside_a_quotation():
    assert read('she says "see you in May" in 2020') == AllOf(
        (Content("see you in May", "speech", phrase=True), During("in 2020", date(2020, 1, 1), date(2020, 12, 31)))
    )


@pytest.mark.parametrize(
    ("query", "problem"),
    [
        ("TBefore(cat)", "A comma"),
        ("TBefore(cat, dog", "never closed"),
        ("TWindow(cat, dog)", "number of seconds"),
        ("TBefore(date:2020, dog)", "has a time"),
        ("TBefore(cat, " * 40 + "dog" + ")" * 40, "more than|deeper"),
    ],
)
def test_a_faulty_order_is_explained(query, problem):
    with pytest.raises(QueryError, match=problem):
        read(query)


def test_before_and_within_follow_their_definitions():
    a, b = [Span(0, 2, 1)], [Span(5, 6, 1)]
    held = [bool(list(paired(*sides))) for sides in ((a, b, None), (b, a, None), (a, b, 3), (a, b, 2))]
    assert held == [True, False, True, False]


@settings(derandomize=True, deadline=None, database=None, max_examples=200)
@given(st.lists(st.text("abcdefgh", min_size=3, max_size=7), min_size=3, max_size=12), st.data())
def test_a_stretch_of_words_is_found_despite_one_wrong_letter(said, data):
    start = data.draw(st.integers(0, len(said) - 3))
    quoted = " ".join(said[start : start + 3])
    said[start + 1] = "x" + said[start + 1][1:]
    assert printed_spans(quoted, [Passage("print", " ".join(said))])
    assert spoken_spans(quoted, [Passage("speech", " ".join(said), 1, 0, 9)])
    assert not printed_spans("mnop qrst uvw", [Passage("print", " ".join(said))])
