import unicodedata
from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ingest.media import values
from ingest.record import Stamp

seeded = settings(derandomize=True, deadline=None, database=None)


@seeded
@given(st.datetimes(datetime(1971, 1, 1), datetime(2025, 1, 1)), st.integers(-48, 56))
def test_a_date_reads_the_same_in_exifs_and_isos_spelling(time, quarters):
    offset = f"{'-' if quarters < 0 else '+'}{abs(quarters) // 4:02}:{abs(quarters) % 4 * 15:02}"
    expected = (Stamp("exif", time.isoformat(timespec="seconds"), False, quarters * 15),)
    assert values.stamp("exif", f"{time:%Y:%m:%d %H:%M:%S}", offset) == expected
    assert values.stamp("exif", time.isoformat() + offset) == expected


@pytest.mark.parametrize(
    ("written", "time"),
    [
        ("2008/05/30 15:56", "2008-05-30T15:56:00"),
        ("2008:05:30   :  :  ", "2008-05-30T00:00:00"),
        ("2008-05-30 3:56:01 PM", "2008-05-30T15:56:01"),
        ("2008:05:30 15:56:01\0junk", "2008-05-30T15:56:01"),
        ("1962-07", "1962-07-01T00:00:00"),
        ("1970:01:02 09:41:27", "1970-01-02T09:41:27"),
    ],
)
def test_other_spellings_of_a_date_are_read(written, time):
    assert values.stamp("exif", written) == (Stamp("exif", time),)


@pytest.mark.parametrize(
    "written",
    [
        "",
        "    :  :     :  :  ",
        "0000:00:00 00:00:00",
        "2019:02:30 10:00:00",
        "2019:02:03 25:00:00",
        "9999:01:01 10:00:00",
        "1904-01-01T00:00:00Z",
        "1970:01:01 01:00:00",
        "1970:01:01 00:03:27",
        "1969:12:31 19:00:00",
        "10:45:52",
    ],
)
def test_blank_zero_and_impossible_dates_are_none(written):
    assert values.stamp("exif", written) == ()


@seeded
@given(st.floats(-89, 89), st.floats(1, 179), st.booleans())
def test_a_position_reads_the_same_in_each_notation(north, east, western):
    def in_minutes(degrees, letters):
        return f"{int(abs(degrees))},{abs(degrees) % 1 * 60:.6f}{letters[degrees < 0]}"

    east = -east if western else east
    expected = pytest.approx((north, east), abs=1e-6)
    assert values.position(f"{north:.7f}", f"{east:.7f}") == expected
    assert values.position(in_minutes(north, "NS"), in_minutes(east, "EW")) == expected


@pytest.mark.parametrize("latitude", ["", "NaN", "0/0 0/0 0/0 N", "52/1 1/0 N", "91,0N"])
def test_an_unusable_latitude_is_no_position(latitude):
    assert values.position(latitude, "13/1 0/0 0/0 E") is None


@seeded
@given(st.text(st.characters(exclude_categories=())) | st.text("0123456789:-+/., TZNSW"))
def test_any_string_gives_valid_values_or_none(written):
    text = values.text(written) or ""
    assert b"\0" not in text.encode()
    assert unicodedata.is_normalized("NFC", text)
    assert all(datetime.fromisoformat(stamp.time).year > 1800 for stamp in values.stamp("gps", written, utc=True))
    assert abs((values.position(written, written) or (0, 0))[0]) <= 90
