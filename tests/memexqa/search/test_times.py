from contextlib import suppress
from datetime import date, timedelta
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memexqa.errors import BadInput
from memexqa.search.times import find_times

TODAY = date(2026, 10, 14)  # a Wednesday
seeded = settings(derandomize=True, deadline=None, database=None)
days = st.dates(date(1950, 1, 1), date(2090, 1, 1))


def only(text, today=TODAY, **options):
    [mention] = find_times(text, today, **options)
    return mention


def bounds(mention):
    return f"{mention.first or ''}..{mention.last or ''}"


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("on October 6, 2023", "2023-10-06..2023-10-06"),
        ("Saturday June 4,2022", "2022-06-04..2022-06-04"),
        ("the 6th of Oct 2023", "2023-10-06..2023-10-06"),
        ("25/10/2023", "2023-10-25..2023-10-25"),
        ("10/25/23", "2023-10-25..2023-10-25"),
        ("20231006", "2023-10-06..2023-10-06"),
        ("6oct2023", "2023-10-06..2023-10-06"),
        ("6-Oct-68", "1968-10-06..1968-10-06"),
        ("2023 October 6", "2023-10-06..2023-10-06"),
        ("Sat 4 June 2022", "2022-06-04..2022-06-04"),
        ("on the twenty-third of June 2018", "2018-06-23..2018-06-23"),
        ("for the month of March 2022", "2022-03-01..2022-03-31"),
        ("in the previous year", "2025-01-01..2025-12-31"),
        ("Sept. 2021", "2021-09-01..2021-09-30"),
        ("2023-10", "2023-10-01..2023-10-31"),
        ("in June in 2019", "2019-06-01..2019-06-30"),
        ("2019", "2019-01-01..2019-12-31"),
        ("in 2000", "2000-01-01..2000-12-31"),
        ("in the 90s", "1990-01-01..1999-12-31"),
        ("today", "2026-10-14..2026-10-14"),
        ("the day before yesterday", "2026-10-12..2026-10-12"),
        ("last night", "2026-10-13..2026-10-13"),
        ("last week", "2026-10-05..2026-10-11"),
        ("last weekend", "2026-10-10..2026-10-11"),
        ("this month", "2026-10-01..2026-10-31"),
        ("last year", "2025-01-01..2025-12-31"),
        ("in the last year", "2025-10-14..2026-10-14"),
        ("the year before last", "2024-01-01..2024-12-31"),
        ("last summer", "2026-06-01..2026-08-31"),
        ("last autumn", "2025-09-01..2025-11-30"),
        ("summer of ’19", "2019-06-01..2019-08-31"),
        ("winter 2019/20", "2019-12-01..2020-02-29"),
        ("two summers ago", "2025-06-01..2025-08-31"),
        ("3 years ago", "2023-01-01..2023-12-31"),
        ("the past 30 days", "2026-09-14..2026-10-14"),
        ("last Tuesday", "2026-10-13..2026-10-13"),
        ("last Wednesday", "2026-10-07..2026-10-07"),
        ("on Sunday", "2026-10-11..2026-10-11"),
        ("last November", "2025-11-01..2025-11-30"),
        ("March last year", "2025-03-01..2025-03-31"),
        ("last Xmas", "2025-12-24..2025-12-26"),
        ("New Year's Eve 2019", "2019-12-31..2020-01-01"),
        ("Easter 2024", "2024-03-29..2024-04-01"),
        ("Thanksgiving 2023", "2023-11-23..2023-11-23"),
        ("early 2020", "2020-01-01..2020-04-30"),
        ("at the end of last year", "2025-09-01..2025-12-31"),
        ("the first week of June 2021", "2021-06-01..2021-06-07"),
        ("before 2020", "..2019-12-31"),
        ("after June 2020", "2020-07-01.."),
        ("since March", "2026-03-01.."),
        ("from 2019 onwards", "2019-01-01.."),
        ("until last summer", "..2026-08-31"),
        ("between 2018 and 2020", "2018-01-01..2020-12-31"),
        ("2018–19", "2018-01-01..2019-12-31"),
        ("from March to May 2020", "2020-03-01..2020-05-31"),
        ("from November to February 2020", "2019-11-01..2020-02-29"),
        ("from June 2019 to August", "2019-06-01..2019-08-31"),
        ("June 3-10, 2020", "2020-06-03..2020-06-10"),
    ],
)
def test_words_give_their_days_and_their_span(words, expected):
    sentence = f"İzmir dogs {words} with Maya"  # lower-casing İ would shift the span
    mention = only(sentence)
    assert (bounds(mention), sentence[mention.start : mention.end], mention.doubtful) == (expected, words, False)


@pytest.mark.parametrize(
    ("words", "field", "expected"),
    [
        ("in June", "yearly", ((6, 1), (6, 30))),
        ("June photos", "yearly", ((6, 1), (6, 30))),
        ("in June and July", "yearly", ((6, 1), (7, 31))),
        ("photos taken in winter", "yearly", ((12, 1), (2, 29))),
        ("at Christmas", "yearly", ((12, 24), (12, 26))),
        ("on the fourth of July", "yearly", ((7, 4), (7, 4))),
        ("on February 29", "yearly", ((2, 29), (2, 29))),
        ("on weekends", "weekdays", {5, 6}),
        ("on Sunday mornings", "weekdays", {6}),
        ("photos taken in the morning", "hours", (5, 12)),
    ],
)
def test_recurring_times_have_no_year(words, field, expected):
    mention = only(words)
    assert (getattr(mention, field), bounds(mention), mention.doubtful) == (expected, "..", False)


@pytest.mark.parametrize(
    "words",
    [
        *("the last time", "when did I last see", "first photo", "last trip", "our last night in Rome"),
        *("the last week of the trip", "a weekend in Paris", "2000 photos", "more than 2010 photos", "Boeing 747"),
        *("at 2000 m", "a 1965 Mustang", "IMG_2019.jpg", "a man in his late 60s", "with May", "see June", "may I"),
        *("these 2 may be", "April and May", "in May's garden", "a march", "soldiers march 3 miles", "hot spring"),
        *("leaves fall", "Christmas tree", "in Christmas clothing", "Easter eggs", "a summer dress", "winter coat"),
        *("Sunday roast", "a sunny day", "dog in the winter snow", "two kids on a summer day", "in the fall leaves"),
        *("in the night sky", "3 days back to back"),
    ],
)
def test_words_used_otherwise_are_left_alone(words):
    assert find_times(words, TODAY) == []


@pytest.mark.parametrize("words", ["a man walks at night", "a dog in winter", "after the fall", "Christmas"])
def test_what_may_describe_the_picture_is_doubtful(words):
    assert only(words).doubtful


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("with June last year", ["last year"]),
        ("with May 2 years ago", ["2 years ago"]),
        ("yesterday May and I swam", ["yesterday"]),
        ("a hot spring in 2019", ["in 2019"]),
        ("Chinese New Year 2020", ["2020"]),
        ("2020 or 2021", ["2020", "2021"]),
        ("in June or August", ["in June", "August"]),
    ],
)
def test_only_the_words_of_time_are_taken(sentence, expected):
    assert [sentence[mention.start : mention.end] for mention in find_times(sentence, TODAY)] == expected


@pytest.mark.parametrize(
    ("words", "label"),
    [
        ("last summer", "in summer 2026"),
        ("2023-10-06", "on 6 October 2023"),
        ("yesterday morning", "on the morning of 13 October 2026"),
        ("in the early 90s", "in the early 1990s"),
        ("winter 2019", "in winter 2018–19 or 2019–20"),
    ],
)
def test_label_says_how_the_words_were_read(words, label):
    assert only(words).label == label


def test_seasons_turn_round_in_the_south():
    assert bounds(only("last summer", southern=True)) == "2025-12-01..2026-02-28"


def test_ambiguous_figures_name_both_readings():
    with pytest.raises(BadInput, match="6 October 2023 or 10 June 2023"):
        find_times("on 6/10/2023", TODAY)


@pytest.mark.parametrize("words", ["February 30", "Feb 29 2023", "2023-13-01", "31/31/2020", "9999 years ago"])
def test_impossible_dates_are_quoted(words):
    with pytest.raises(BadInput, match=words):
        find_times(words, TODAY)


@seeded
@given(days, st.sampled_from(["%Y-%m-%d", "%B %d, %Y", "%d %b %Y", "%A %d %B %Y", "%d-%b-%Y"]))
def test_any_written_date_is_read_back(day, form):
    mention = only(day.strftime(form))
    assert mention.first == mention.last == day


NOUNS = ["week", "weekend", "month", "year", "summer", "winter", "March", "Friday", "Easter", "New Year's Eve"]


@seeded
@given(days, st.sampled_from(NOUNS), st.booleans())
def test_this_has_begun_and_last_has_ended(today, noun, southern):
    this, last = (only(f"{which} {noun}", today, southern=southern) for which in ("this", "last"))
    assert last.first <= this.first <= today
    assert today - timedelta(days=400) < last.last < today


WORDS = (
    "in on from to between and or since before after the of last this past early late a two few ago 29 31 3rd 2020 "
    "1999 '19 2019-20 2/2/20 0 - , years days weekend summer winter February May Easter Sunday night yesterday dog"
)


@settings(seeded, max_examples=500)
@given(st.lists(st.sampled_from(WORDS.split()) | st.text(max_size=3), max_size=12).map(" ".join), days)
def test_any_sentence_gives_ordered_mentions_or_a_message(sentence, today):
    with suppress(BadInput):
        mentions = find_times(sentence, today)
        assert all(one.end <= other.start for one, other in pairwise(mentions))
        for mention in mentions:
            assert 0 <= mention.start < mention.end <= len(sentence)
            assert (mention.first or date.min) <= (mention.last or date.max)
            assert mention.first or mention.last or mention.yearly or mention.weekdays or mention.hours
