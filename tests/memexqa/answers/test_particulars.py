from datetime import date

import pytest

from memexqa.answers import lookalikes
from tests import stand_in


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("Where was our second trip?", "Nice, France"),
        ("Where was the trip before last?", "Osaka, Japan"),
        ("When was the second time we went to Lisbon?", date(2022, 3, 5)),
        ("When was the time before last that I saw May?", date(2021, 7, 20)),
        ("When was the third time we went to Lisbon?", None),
        ("Where was our ninth trip?", None),
        ("When did we get back from Portugal the first time?", date(2021, 4, 13)),
        ("What was the last day of our first trip to Portugal?", date(2021, 4, 13)),
        ("How many photos did we take on the first day in Nice?", 1),
        ("How many photos did we take on the second day in Nice?", None),
        ("Which years did we go to Lisbon?", ["2021", "2022"]),
        ("Who do I photograph least?", ["Rose Adler", "May"]),
        ("Which came first, Osaka or Nice?", "Nice"),
        ("Which came first, Oslo or Nice?", None),
        ("Which trip was longer, Nice or Osaka?", "Osaka"),
        ("Who do I see more, May or Ivo?", "Ivo"),
        ("Did we take more photos in Nice or in Osaka?", ["Nice", "Osaka"]),
        ("When did we first go to Osaka or Nice?", date(2021, 7, 20)),
        ("One more question, did we visit Oslo or Nice?", True),
        ("Did we visit Nice and Osaka in 2021?", True),
        ("Did we visit Nice and Lisbon in 2022?", False),
        ("Who was with us in both Lisbon and Osaka?", ["Ivo"]),
        ("Where did we go in 2021 besides Portugal?", "Osaka, Japan"),
        ("What's the last country we visited?", "Portugal"),
        ("How many people were on the Nice trip?", 1),
        ("Were we in Nice for a week?", False),
        ("Were we in Osaka for more than a week?", True),
        ("Have we been to Lisbon more than once?", True),
        ("have we been to nice more than once", False),
        ("Have we been to Helsinki at least twice?", False),
        ("Do I have fewer than five photos of apples?", True),
        ("Which cities have we been to more than once?", ["Lisbon, Portugal"]),
        ("Have we been to both Nice and Helsinki?", False),
        ("Did we take more photos in Lisbon than in Nice?", True),
        ("Did we take more photos in Osaka than in Nice?", False),
        ("Was the Nice trip longer than the Osaka trip?", False),
        ("How long was it between Nice and Osaka?", 78),
        ("How many weeks after Nice did we go to Lisbon?", 32),
        ("How many days between Osaka and Nice?", 78),
        ("How many months between our first and last trip to Lisbon?", 10),
        ("How long was it between Nice and Helsinki?", None),
        ("How long were we away in 2021?", 15),
        ("Where was our 3rd trip?", "Osaka, Japan"),
        ("Where was our penultimate trip?", "Osaka, Japan"),
        ("Where did we go on our last two trips?", ["Lisbon, Portugal", "Osaka, Japan"]),
        ("nice or osaka, which was more recent", "Osaka"),
        ("was rose in lisbon with us", True),
        ("Who took the photos in Nice?", None),
        ("When did Ivo retire?", None),
    ],
)
def test_a_particular_changes_the_answer(family, question, value):
    answer = family.ask(question, look=False)
    assert sorted(answer.value) == sorted(value) if isinstance(value, list) else answer.value == value
    assert family.ask(question, plan=[chip.part for chip in answer.chips], look=False).value == answer.value


@pytest.mark.parametrize("text", ["a view from the second floor", "at least two dogs"])
def test_other_uses_of_the_words_are_left_alone(family, text):
    form = family.ask(text).chips[0].part
    assert form == {"operation": "show"}


def test_a_birth_gives_ages(chat):
    assert "born" in chat("How old was Maya at the picnic?").text
    chat("Maya was born on 2 March 2015")
    assert chat("How old was Maya at the picnic?").value == 4
    assert chat("how many photos of Maya at four").value == 3
    assert chat("When is Maya's birthday?").value == date(2015, 3, 2)


def test_a_verb_finds_its_occasion(chat):
    assert chat("When did Tom Lind graduate?").value == date(2013, 7, 12)


def test_a_screenshot_is_known_by_its_name(chat):
    assert chat("How many screenshots do I have?").value == 1


def test_a_follow_up_steps_by_calendar_years(chat):
    assert chat("How many photos did I take in 2012?").value == 0
    assert chat("what about the year after?").value == 15
    assert chat("and the year before?").value == 0


def test_a_conversation_walks_from_trip_to_trip(chat):
    assert chat("Where was our last trip?").value == "San Francisco, United States"
    assert chat("how many photos?").value == 2
    chat("When was our first trip to SF?")
    assert chat("and the next one?").value == date(2019, 11, 8)


def test_a_follow_up_counts_on_and_changes_the_unit(chat):
    chat("When was our first trip to SF?")
    assert chat("and the second?").value == date(2019, 11, 8)
    assert chat("how long did we stay?").value == 3
    assert chat("more than a week?").value is False
    days = chat("How long ago was the wedding?").value
    assert chat("in weeks?").value == days // 7


def test_a_question_without_a_subject_is_about_the_last_answer(chat):
    chat("When was the wedding?")
    assert chat("who was with us").value == ["Tom Okafor"]
    assert len(chat("Who is in my photos?").value) == 5


def test_who_else_leaves_out_who_was_named(chat):
    chat("When did I last see Rose?")
    assert chat("who else was there?").value == ["Maya"]


def test_dates_are_said_once(chat):
    chat("When were we in Porto?")
    assert chat("how long did we stay?").text.count("May 2019") == 1


@pytest.mark.parametrize(
    ("question", "label"),
    [
        ("Which countries did we visit?", "which countries"),
        ("How many nights did we stay in Nice?", "how long in nights"),
        ("Which year did I take the most photos?", "which year, most"),
    ],
)
def test_the_operation_chip_reads_as_english(family, question, label):
    assert family.ask(question).chips[0].label == label


def test_a_name_that_nobody_has_is_not_told_by_a_weak_likeness(family, monkeypatch):
    monkeypatch.setitem(stand_in.THINGS, "steve", "green")
    monkeypatch.setattr(lookalikes, "FAMOUS", 1.01)
    assert family.ask("When did I last see Steve?").value is None
    assert family.ask("when were we with steve").value is None
    monkeypatch.setattr(lookalikes, "FAMOUS", 0.5)
    assert family.ask("When did I last see Steve?").value is not None


def test_nobody_is_their_own_company(chat):
    assert chat("Who was with Rose in October 2019?").value is None
