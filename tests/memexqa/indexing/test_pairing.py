import os
from dataclasses import replace
from datetime import datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ingest.fingerprint import fingerprint
from ingest.record import Claims, Facts, Outside, Source, Stamp
from memexqa.indexing import pairing
from memexqa.indexing.pairing import group, shot_key
from tests import makers

HOUR, DAY = 3600, 86400
LOOKS = [fingerprint(makers.picture(seed)) for seed in range(3)]


def stamps(source, seconds):
    if seconds is None:
        return ()
    return (Stamp(source, (datetime(2022, 2, 5, 12) + timedelta(seconds=seconds)).isoformat(), source != "exif"),)


def file(path, at=0, look=0, size=100, content=None, export=None, length=2.5, modified=0, **facts):
    """A file taken `at` seconds after one noon, whose kind follows from its name."""
    suffix = os.path.splitext(path)[1].lower()
    video = suffix in (".mov", ".mp4")
    claims = Claims(stamps("video" if video else "exif", at))
    facts |= {"raw": suffix in (".dng", ".nef"), "duration_seconds": length if video else None}
    about = Facts("video" if video else "photo", suffix, 4, 3, claims, fingerprint=LOOKS[look], **facts)
    outside = Outside() if export is None else Outside(export=Claims(stamps("takeout", export)))
    return Source(f"/p/{path}", size, modified, content or path, about, outside)


ONE_SHOT = {
    "identical bytes": [file("a.jpg", content="x"), file("b/holiday.jpg", content="x")],
    "raw and jpeg": [file("JPG/a.JPG", look=1), file("RAW/A.nef", at=2, size=900, camera="Nikon D7")],
    "undated raw": [file("a.jpg"), file("a.dng", at=None)],
    "raw and two developments": [file("a.jpg", size=200), file("bw/a.jpg", look=1), file("a.nef")],
    "pixel raw": [
        file("PXL_20220205_120000123.RAW-01.MP.COVER.jpg"),
        file("PXL_20220205_120000123.RAW-02.ORIGINAL.dng"),
    ],
    "live by identifier": [file("a.heic", content_identifier="A1"), file("x/b.mov", None, content_identifier="a1")],
    "live by name": [file("IMG_1(1).HEIC"), file("IMG_1(1).MP4", at=-9 * HOUR - 100, look=1, size=900)],
    "live from icloudpd": [file("IMG_1_QAZXSW.HEIC"), file("IMG_1_QAZXSW_HEVC.MOV")],
    "live with two suffixes": [file("IMG_1.HEIC"), file("IMG_1.HEIC.mov")],
    "live in sorted folders": [file("Stills/a.heic"), file("Clips/a.mov", at=-HOUR - 1, look=1)],
    "live across parts": [file("Takeout/Google Photos/x/a.heic"), file("Takeout 2/Google Photos/x/a.mp4", None)],
    "live with a corrected date": [file("a.heic", export=-900 * DAY), file("a.mp4")],
    "recompressed": [file("z/a.jpg", size=900, subsecond="120"), file("y/a.jpg", subsecond="12")],
    "recompressed video": [file("z/a.mov", length=60, size=900, camera="Phone"), file("y/a.mp4", length=60.1)],
    "apple edit": [file("IMG_4120.HEIC"), file("IMG_E4120.JPG", look=1, size=900), file("IMG_E4120.MOV")],
    "takeout edit": [file("Été(1).jpg"), file("E\u0301te\u0301-modifie\u0301(1).jpg", at=None, look=1)],
    "edit with the date of editing": [file("a.jpg", export=0), file("a-edited.jpg", 9 * DAY, look=1, export=0)],
    "edit of a raw elsewhere": [file("out/a-Edit-2.tif", look=1), file("a.nef")],
}
SEPARATE = {
    "looks alone": [file("a.jpg"), file("b.jpg")],
    "name and looks alone": [file("x/cover.jpg", at=None), file("y/cover.jpg", at=None)],
    "numbered": [file("a.jpg"), file("a(1).jpg")],
    "burst": [file("x/a.jpg", subsecond="10"), file("y/a.jpg", subsecond="35")],
    "pixel burst": [file("PXL_20220205_120000123.BURST-01.jpg"), file("PXL_20220205_120000123.BURST-02.jpg")],
    "another picture": [file("x/a.jpg"), file("y/a.jpg", look=1)],
    "two cameras": [file("x/IMG_1.jpg", camera="Canon R6"), file("y/IMG_1.jpg", camera="Canon R5")],
    "raw of another camera": [file("a.jpg", camera="Canon R6"), file("a.nef", camera="Nikon D7")],
    "raw of another minute": [file("a.jpg"), file("a.nef", at=90)],
    "long video": [file("a.jpg"), file("a.mov", length=40)],
    "counter wrapped": [file("a.jpg"), file("a.mov", at=2 * DAY)],
    "clip of another camera": [file("x/a.jpg"), file("y/a.mov", at=HOUR + 200, look=1)],
    "clip of another still": [file("a.jpg", content_identifier="1"), file("a.mov", content_identifier="2")],
    "blank identifiers": [file("a.jpg", content_identifier="0000-00"), file("b.mov", content_identifier="0000-00")],
    "edit after the counter wrapped": [file("IMG_0042.JPG"), file("IMG_E0042.JPG", at=400 * DAY)],
    "undated edit elsewhere": [file("x/a.jpg"), file("y/a-edited.jpg", at=None)],
}


@pytest.mark.parametrize("case", ONE_SHOT)
def test_files_of_one_shot_are_joined_with_the_main_one_first(case):
    assert group(ONE_SHOT[case][::-1]) == [ONE_SHOT[case]]


@pytest.mark.parametrize("case", SEPARATE)
def test_different_shots_stay_apart(case):
    assert len(group(SEPARATE[case])) == 2


def test_a_clip_joins_only_the_still_that_fits_best():
    near, far, clip = file("a.heic"), file("a.jpg", at=5 * HOUR, look=1), file("a.mov", at=1)
    assert group([far, clip, near]) == [[near, clip], [far]]


def test_a_name_that_is_not_unicode_gives_a_key_that_can_be_stored():
    assert shot_key("caf\udce9.JPG").encode() == shot_key("CAF\udce9-edited.jpg").encode()


@pytest.mark.parametrize("names", [("IMG_1.jpg", "IMG_1.jpg"), ("IMG_1.jpg", "IMG_1.mov"), ("a.dng", "a-edited.jpg")])
def test_namesakes_are_not_all_compared_with_each_other(monkeypatch, names):
    compared = []
    monkeypatch.setattr(pairing, "_other_cameras", lambda a, b: compared.append(a) or True)
    assert len(group([file(f"{n}/{names[n % 2]}") for n in range(1000)])) == 1000
    assert len(compared) < 50 * 1000


FILES = st.builds(
    lambda folder, stem, suffix, **rest: file(f"{folder}/{stem}{suffix}", **rest),
    st.sampled_from("xy"),
    st.sampled_from(["a", "a-edited", "a(1)", "b"]),
    st.sampled_from([".jpg", ".dng", ".mov"]),
    at=st.sampled_from([None, 0, 1, HOUR, 9 * DAY]),
    look=st.integers(0, 2),
    content_identifier=st.sampled_from([None, None, None, "1", "2"]),
)


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(FILES, max_size=10, unique_by=lambda source: source.path), st.randoms(use_true_random=False))
def test_shots_depend_neither_on_order_nor_on_unrelated_files(sources, random):
    shots = group(sources)
    strangers = [
        replace(s, path=f"{s.path}x.jpg", content_hash=f"{s.path}x", facts=replace(s.facts, content_identifier=None))
        for s in sources
    ]
    library = random.sample(sources + strangers, 2 * len(sources))
    assert [shot for shot in group(library) if shot[0] in sources] == shots
    assert sorted(source.path for shot in shots for source in shot) == sorted(source.path for source in sources)
