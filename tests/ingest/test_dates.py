import time
from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ingest.dates import choose, localise, name_stamp
from ingest.record import Claims, Facts, Outside, Source, Stamp

BERLIN, NEW_YORK = (52.52, 13.405), (40.758, -73.9855)
PROPERTY = settings(derandomize=True, deadline=None, database=None)
EXIF = Stamp("exif", "2016-10-09T20:48:04")


@pytest.fixture(autouse=True)
def computer_in_tokyo(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "JST-9")
        time.tzset()
        yield
    time.tzset()


def file(*stamps, name="a.jpg", sidecar=None, export=None, kind="photo", modified=1_600_000_000):
    outside = Outside(sidecar and Claims((sidecar,)), export and Claims((Stamp("takeout", export, utc=True),)))
    return Source(f"/p/{name}", 1, modified, name, Facts(kind, "", 1, 1, Claims(stamps)), outside)


def chosen(*files, at=None):
    taken, source = choose(files, at)
    return f"{taken.isoformat()} {source}"


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("VID_20190817_183005.mp4", "2019-08-17T18:30:05"),
        ("IMG20190817183005.jpg", "2019-08-17T18:30:05"),
        ("20190817183005123.jpg", "2019-08-17T18:30:05"),
        ("20190817T183005.jpg", "2019-08-17T18:30:05"),
        ("WIN_20190817_18_30_05_Pro.jpg", "2019-08-17T18:30:05"),
        ("Screenshot_20190817-183005_Maps.png", "2019-08-17T18:30:05"),
        ("Screenshot_2019-08-17-18-30-05-123_com.app.jpg", "2019-08-17T18:30:05"),
        ("signal-2019-08-17-183005.jpg", "2019-08-17T18:30:05"),
        ("vlcsnap-2019-08-17-18h30m05s123.png", "2019-08-17T18:30:05"),
        ("Screen Shot 2019-08-17 at 6.30.05\u202fPM.png", "2019-08-17T18:30:05"),
        ("WhatsApp Image 2019-08-17 at 12.30.05 AM (1).jpeg", "2019-08-17T00:30:05"),
        ("Captura de pantalla 2019-08-17 a las 18.30.05.png", "2019-08-17T18:30:05"),
        ("Captura de pantalla 2019-08-17 a la(s) 6.30.05 p.m..png", "2019-08-17T18:30:05"),
        ("截屏2019-08-17 下午6.30.05.png", "2019-08-17T18:30:05"),
        ("Photo 17-08-2019, 18 30 05.jpg", "2019-08-17T18:30:05"),
        ("Photo Aug 17, 2019, 6 30 05 PM.jpg", "2019-08-17T18:30:05"),
        ("FB_IMG_1566066605123.jpg", "2019-08-17T18:30:05"),
        ("IMG-20190817-WA0007.jpg", "2019-08-17T00:00:00"),
        ("2019-08-17 party 101112.jpg", "2019-08-17T00:00:00"),
        ("20190817-20190820.jpg", "2019-08-17T00:00:00"),
        ("20190817_0042.jpg", "2019-08-17T00:00:00"),
        ("2019年8月17日.jpg", "2019-08-17T00:00:00"),
        ("Oma 7.8.1959.tif", "1959-08-07T00:00:00"),
        ("17th August 2019.jpg", "2019-08-17T00:00:00"),
    ],
)
def test_dates_in_names(name, expected):
    assert name_stamp(name).time == expected


@pytest.mark.parametrize(
    "name",
    [
        "IMG_2019.jpg",
        "20190231.jpg",
        "20990101.jpg",
        "19700101_000012.jpg",
        "03-04-2019.jpg",
        "2019081712.jpg",
        "120190817.jpg",
        "1566066605.jpg",
        "20110203_a1b2c3d4e5_o.jpg",
        "20110203_1015551234567_123456_n.jpg",
        "20190817-1A2B-4C3D-8E9F-0123456789AB.heic",
        "d41d8cd9f20190817e9800998ecf8427e.jpg",
    ],
)
def test_digits_that_are_no_date(name):
    assert name_stamp(name) is None


@PROPERTY
@given(
    st.datetimes(datetime(1971, 1, 1), datetime(2025, 1, 1)),
    st.sampled_from(["IMG_%Y%m%d_%H%M%S", "%Y%m%d%H%M%S", "%Y-%m-%d at %I.%M.%S %p", "x %d.%m.%Y %H-%M-%S"]),
)
def test_any_moment_survives_a_name(moment, form):
    assert name_stamp(f"{moment.strftime(form)}.jpg").time == moment.isoformat(timespec="seconds")


@PROPERTY
@given(st.text("0129-_. :t٣²", max_size=24))
def test_any_name_gives_a_real_date_or_none(name):
    stamp = name_stamp(f"20{name}.jpg")
    assert stamp is None or datetime.fromisoformat(stamp.time).year >= 1900


def test_sources_are_believed_in_order():
    order = ["exif", "xmp", "iptc", "exif_digitized", "xmp_created", "video", "gps"]
    stamps = [Stamp(source, "2001-02-03T04:05:06") for source in [*order, "exif_modified"]]
    assert [choose([file(*reversed(stamps[n:]), name="20020202.jpg")], None)[1] for n in range(8)] == [
        *order,
        "filename",
    ]
    assert chosen(file(stamps[-1])) == "2001-02-03T04:05:06 exif_modified"
    assert chosen(file()) == "2020-09-13T21:26:40+09:00 modified"
    sidecar = Stamp("xmp_sidecar", "1987-09-01T08:30:00")
    assert chosen(file(EXIF, sidecar=sidecar, export="2020-01-01T00:00:00")) == "1987-09-01T08:30:00 xmp_sidecar"
    assert chosen(file(EXIF, sidecar=Stamp("xmp_created", sidecar.time))) == "2016-10-09T20:48:04 exif"


def test_a_local_time_is_never_shifted():
    assert chosen(file(EXIF)) == "2016-10-09T20:48:04 exif"
    assert chosen(file(EXIF), at=BERLIN) == "2016-10-09T20:48:04+02:00 exif"
    assert chosen(file(Stamp("exif", EXIF.time, offset_minutes=0)), at=BERLIN) == "2016-10-09T20:48:04+00:00 exif"


def test_utc_is_converted_by_the_files_offset_then_the_position_then_the_computer():
    video = Stamp("video", "2021-06-24T01:51:37", utc=True)
    edited = Stamp("exif_modified", EXIF.time, offset_minutes=330)
    assert chosen(file(video, edited), at=NEW_YORK) == "2021-06-24T07:21:37+05:30 video"
    assert chosen(file(video), at=NEW_YORK) == "2021-06-23T21:51:37-04:00 video"
    assert chosen(file(video)) == "2021-06-24T10:51:37+09:00 video"
    assert chosen(file(name="PXL_20231206_063000139.MP.jpg"), at=BERLIN) == "2023-12-06T07:30:00+01:00 filename"


def test_an_export_counts_only_as_a_correction_or_for_want_of_a_date():
    assert chosen(file(EXIF, export="2016-10-10T20:48:04")) == "2016-10-09T20:48:04 exif"
    assert chosen(file(EXIF, export="2016-10-10T20:48:05")) == "2016-10-11T05:48:05+09:00 takeout"
    assert chosen(file(export="2020-09-13T10:00:00"), at=BERLIN) == "2020-09-13T12:00:00+02:00 takeout"
    assert (
        chosen(file(name="IMG-20200913-WA1.jpg", export="2020-09-13T10:00:00")) == "2020-09-13T19:00:00+09:00 takeout"
    )


def test_a_real_date_on_any_copy_beats_a_guess_and_a_still_beats_its_clip():
    clip = file(Stamp("quicktime", "2016-10-09T20:48:02"), kind="video")
    assert chosen(file(name="20200101.jpg"), file(EXIF)) == "2016-10-09T20:48:04 exif"
    assert chosen(file(Stamp("xmp_created", EXIF.time)), clip) == "2016-10-09T20:48:04 xmp_created"
    assert chosen(file(), clip) == "2016-10-09T20:48:02 quicktime"


@pytest.mark.parametrize("modified", [0, -1e18, 1e18])
def test_an_impossible_modification_time_still_gives_a_date(modified):
    assert chosen(file(modified=modified)) == "1970-01-01T09:00:00+09:00 modified"


def test_localise_adds_the_offset_of_that_day():
    assert localise(datetime(2020, 1, 5, 9), BERLIN).isoformat() == "2020-01-05T09:00:00+01:00"
    assert localise(datetime(1880, 7, 5, 9), BERLIN).isoformat() == "1880-07-05T09:00:00+00:53"
    assert localise(datetime(2020, 1, 5, 9), None).tzinfo is None
    aware = datetime.fromisoformat("2020-01-05T09:00:00-08:00")
    assert localise(aware, BERLIN).isoformat() == aware.isoformat()
