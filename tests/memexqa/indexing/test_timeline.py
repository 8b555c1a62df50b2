from datetime import date, timedelta

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memexqa import BadInput
from memexqa.indexing.timeline import Stops, Timeline
from tests.album import LEEDS, LISBON, OSAKA, READING, shot

TOWNS = {"Leeds": LEEDS, "Lisbon": LISBON, "Osaka": OSAKA, "Reading": READING}


def timeline(*stops):
    days = np.array([date.fromisoformat(day).toordinal() for day, _ in sorted(stops)], np.int32)
    towns = np.array([list(TOWNS).index(town) for _, town in sorted(stops)], int)
    return Timeline(Stops(days, towns, np.array(list(TOWNS.values()))[towns], [(town, "") for town in TOWNS]))


def monthly(town, *years):
    return [(f"{year}-{month:02}-01", town) for year in years for month in range(1, 13)]


def spans(found):
    return [(str(trip.first), str(trip.last)) for trip in found.trips]


def test_a_long_holiday_is_not_a_home():
    holiday = [(str(date(2020, 6, 2) + timedelta(day)), "Osaka") for day in range(25)]
    found = timeline(*monthly("Leeds", 2020)[::2], *holiday)
    assert [residence.home.city for residence in found.residences] == ["Leeds"]
    assert spans(found) == [("2020-06-02", "2020-06-26")]


def test_home_changes_over_the_years():
    found = timeline(
        *monthly("Leeds", 2018, 2019), *monthly("Lisbon", 2020, 2021), ("2021-05-10", "Leeds"), ("2019-03-10", "Lisbon")
    )
    assert [(r.home.city, r.home.since) for r in found.residences] == [("Leeds", None), ("Lisbon", date(2020, 1, 1))]
    assert spans(found) == [("2019-03-10", "2019-03-10"), ("2021-05-10", "2021-05-10")]


def test_a_day_at_home_or_a_quiet_week_nearby_ends_a_trip():
    stops = [("2020-02-08", "Reading"), ("2020-02-09", "Reading"), ("2020-02-15", "Reading")]
    stops += [("2020-04-29", "Lisbon"), ("2020-05-03", "Lisbon"), ("2020-05-10", "Lisbon")]
    assert spans(timeline(*monthly("Leeds", 2020), *stops)) == [
        ("2020-02-08", "2020-02-09"),
        ("2020-02-15", "2020-02-15"),
        ("2020-04-29", "2020-04-29"),
        ("2020-05-03", "2020-05-10"),
    ]


def test_a_library_of_holidays_has_no_home():
    found = timeline(("2019-05-01", "Lisbon"), ("2020-05-01", "Lisbon"), ("2021-05-01", "Osaka"))
    assert not found.residences and len(found.trips) == 3


@settings(derandomize=True, deadline=None, database=None)
@given(st.sets(st.tuples(st.dates(date(2019, 1, 1), date(2022, 1, 1)).map(str), st.sampled_from(list(TOWNS)))))
def test_trips_and_homes_are_in_order_and_every_day_away_is_on_a_trip(stops):
    found = timeline(*stops)
    assert all(a.last < b.first for a, b in zip(found.trips, found.trips[1:], strict=False))
    moves = [residence.home.since for residence in found.residences[1:]]
    assert moves == sorted(set(moves))
    for day, town in stops:
        if found.km_from_home(day := date.fromisoformat(day).toordinal(), TOWNS[town]) > 100:
            assert found.trip_numbers([day])[0] >= 0


def test_the_owner_says_where_home_was(library, photos):
    for month in range(1, 7):
        shot(photos, f"2020-{month:02}-01T10:00", at=LEEDS)
    shot(photos, "2020-08-01T10:00", at=LISBON)
    library.add(photos)
    assert library.ask("How many trips did we take?").value == 1
    homes = library.set_home("Lisbon", date(2020, 4, 15))
    assert [(home.city, home.inferred) for home in homes] == [("Leeds", True), ("Lisbon", False)]
    assert library.ask("How many trips did we take?").value == 2
    assert len(library.set_home(None, date(2020, 4, 15))) == 1
    with pytest.raises(BadInput, match="Xyzzyville"):
        library.set_home("Xyzzyville")
