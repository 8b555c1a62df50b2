import struct

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL.TiffImagePlugin import IFDRational

from ingest import charsets
from ingest.media import read
from ingest.record import Stamp
from tests.makers import EXIF, GPS, MAIN, photo, xmp


@pytest.fixture
def claims(tmp_path):
    return lambda **about: read(str(photo(tmp_path / "a.jpg", **about))).facts.claims


def iptc(*fields, charset=b""):
    """A JPEG segment holding these datasets of IPTC's application record."""
    record = b"".join(bytes([0x1C, 2, number]) + len(value).to_bytes(2) + value for number, value in fields)
    record = (charset and b"\x1c\1\x5a" + len(charset).to_bytes(2) + charset) + record
    resource = b"Photoshop 3.0\08BIM\4\4\0\0" + len(record).to_bytes(4) + record + bytes(len(record) % 2)
    return struct.pack(">2H", 0xFFED, len(resource) + 2) + resource


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp", "tif", "heic", "avif"])
def test_each_format_gives_its_metadata(tmp_path, suffix):
    path = photo(
        tmp_path / f"a.{suffix}",
        taken="2021-03-04T05:06:07-03:30",
        at=(-22.9519, -43.2105),
        people=["Zoë"],
        tags=["海"],
        title="Rio",
        description="Fish & chips",
        camera="Apple iPhone 12",
        subsecond="042",
        content_identifier="AB-12",
    )

    facts = read(str(path)).facts

    claims = facts.claims
    assert claims.stamps == (Stamp("exif", "2021-03-04T05:06:07", False, -210),)
    assert claims.position == pytest.approx((-22.9519, -43.2105))
    assert (claims.people, claims.tags, claims.title, claims.description) == (("Zoë",), ("海",), "Rio", "Fish & chips")
    assert (facts.camera, facts.subsecond, facts.content_identifier) == ("Apple iPhone 12", "042", "AB-12")


def test_every_date_is_kept_with_its_source(claims):
    exif = {
        (EXIF, 0x9004): "2002:02:02 02:02:02",
        (MAIN, 0x132): "2003:03:03 03:03:03",
        (GPS, 0x1D): "2004:04:04",
        (GPS, 7): (4, 4, 4.5),
    }
    body = "<photoshop:DateCreated>2006-06-06</photoshop:DateCreated><xmp:CreateDate>2007-07-07T07:07</xmp:CreateDate>"
    found = claims(
        taken="2001-01-01T01:01:01+09:00",
        exif=exif,
        xmp=xmp(body, taken="2005-05-05T05:05:05.5"),
        extra=iptc((55, b"20080808"), (60, b"080808")),
    )

    assert found.stamps == (
        Stamp("exif", "2001-01-01T01:01:01", False, 540),
        Stamp("exif_digitized", "2002-02-02T02:02:02"),
        Stamp("gps", "2004-04-04T04:04:04", True, 540),
        Stamp("exif_modified", "2003-03-03T03:03:03"),
        Stamp("xmp", "2005-05-05T05:05:05"),
        Stamp("xmp", "2006-06-06T00:00:00"),
        Stamp("xmp_created", "2007-07-07T07:07:00"),
        Stamp("iptc", "2008-08-08T08:08:08"),
    )


def test_a_time_of_day_without_a_day_is_no_date(claims):
    assert claims(taken=None, exif={(GPS, 7): (4, 4, 4)}, extra=iptc((60, b"201105+0100"))).stamps == ()


def test_a_position_without_a_fix_gives_way_to_the_next_source(claims):
    packet = xmp("<exif:GPSLatitude>52,30.0N</exif:GPSLatitude><exif:GPSLongitude>13,15,0W</exif:GPSLongitude>")
    no_fix = dict.fromkeys([(GPS, 2), (GPS, 4)], (IFDRational(0, 0),) * 3)
    assert claims(exif=no_fix).position is None
    assert claims(at=(0, 0)).position is None
    assert claims(at=(0, 0), xmp=packet).position == (52.5, -13.25)


def test_keywords_of_every_source_are_joined_without_repeats(claims):
    paths = "<lr:hierarchicalSubject><rdf:Bag><rdf:li>Trips|Coast</rdf:li></rdf:Bag></lr:hierarchicalSubject>"
    found = claims(
        xmp=xmp(paths, tags=["Sunset"]),
        extra=iptc((25, b"sunset"), (25, b"picnic")),
        exif={(MAIN, 0x9C9E): "море;dog\0".encode("utf-16-le")},
    )
    assert found.tags == ("Sunset", "Coast", "picnic", "море", "dog")


@pytest.mark.parametrize(
    "about",
    [
        {"extra": iptc((120, "Café in Köln".encode()))},
        {"extra": iptc((120, "Café in Köln".encode("cp1252")))},
        {"exif": {(MAIN, 0x10E): "Café in Köln\0\0".encode()}},
        {"exif": {(MAIN, 0x10E): "Café in Köln".encode("cp1252")}},
        {"exif": {(MAIN, 0x10E): "SONY DSC", (MAIN, 0x9C9C): "Café in Köln\0".encode("utf-16-le")}},
        {"exif": {(EXIF, 0x9286): b"UNICODE\0" + "Café in Köln".encode("utf-16-be")}},
        {"exif": {(EXIF, 0x9286): b"UNICODE\0" + "Café in Köln".encode("utf-16-le")}},
        {"exif": {(EXIF, 0x9286): b"ASCII\0\0\0" + "Café in Köln".encode()}},
        {"description": "Cafe\u0301 in Ko\u0308ln", "exif": {(MAIN, 0x10E): "Caf? in K?ln"}},
    ],
)
def test_a_caption_has_the_letters_that_were_typed(claims, about):
    assert claims(**about).description == "Café in Köln"


@pytest.mark.parametrize(
    ("caption", "code_page"),
    [
        *((western, "cp1252") for western in ("café", "Tromsø", "à Paris", "Þingvellir", "£5", "it’s a “dog”", "æøå")),
        ("День рождения Маши", "cp1251"),
        ("京都の紅葉 ①", "cp932"),
        ("长城旅游", "gbk"),
        ("Καλοκαίρι στο νησί", "cp1253"),
        ("ไปเที่ยวทะเลกับครอบครัว", "cp874"),
    ],
)
def test_an_old_programs_code_page_is_recognised(claims, caption, code_page):
    assert claims(exif={(MAIN, 0x10E): caption.encode(code_page)}).description == caption
    assert claims(extra=iptc((120, caption.encode(code_page)))).description == caption


def test_a_short_keyword_is_read_as_its_caption_is(claims):
    assert claims(extra=iptc((25, "кот".encode("cp1251")), (120, "Дача летом".encode("cp1251")))).tags == ("кот",)


@pytest.mark.parametrize(
    ("about", "caption"),
    [
        ({"extra": iptc((120, "Łódź".encode("iso8859-2")), charset=b"\x1b-B")}, "Łódź"),
        ({"extra": iptc((120, "кот".encode("iso8859-5")), charset=b"\x1b.L")}, "кот"),
        ({"extra": iptc((120, "Köln".encode("cp1252")), charset=b"\x1b%G")}, "Köln"),
        ({"extra": iptc((120, "Москва".encode()[:-1]), charset=b"\x1b%G")}, "Москв"),
        ({"exif": {(EXIF, 0x9286): b"JIS\0\0\0\0\0" + "海".encode("iso2022_jp")}}, "海"),
        ({"exif": {(EXIF, 0x9286): b"JIS\0\0\0\0\0" + "海".encode("iso2022_jp")[3:-3]}}, "海"),
        ({"exif": {(EXIF, 0x9286): b"JIS\0\0\0\0\0" + "海".encode("cp932")}}, "海"),
    ],
)
def test_a_declared_character_set_is_honoured(claims, about, caption):
    assert claims(**about).description == caption


@settings(derandomize=True, deadline=None, database=None)
@given(st.binary())
def test_any_bytes_give_valid_text(text):
    assert "\udc80" not in charsets.decode(text) + charsets.decode_jis(text)


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp", "tif", "heic", "avif"])
def test_embedded_xmp_that_repeats_a_property_is_read(tmp_path, suffix):
    packet = xmp("<xmp:Rating>5</xmp:Rating><xmp:Rating>1</xmp:Rating>", title="Rio")
    found = read(str(photo(tmp_path / f"a.{suffix}", xmp=packet))).facts.claims
    assert (found.title, found.favourite) == ("Rio", True)


@pytest.mark.parametrize("caption", ["     ", "OLYMPUS DIGITAL CAMERA  ", "SONY DSC", "Acme", "DCIM\\100GOPRO"])
def test_branding_is_no_caption(claims, caption):
    assert claims(camera="ACME Z1", exif={(MAIN, 0x10E): caption}).description is None


@pytest.mark.parametrize("caption", ["My digital camera", "Acme picnic", "BEACH"])
def test_an_owners_caption_is_not_taken_for_branding(claims, caption):
    assert claims(camera="ACME Z1", exif={(MAIN, 0x10E): caption}).description == caption


def test_a_phones_readings_are_no_caption(claims):
    assert claims(exif={(EXIF, 0x9286): b"ASCII\0\0\0filter: 0; scene: 4; hdr: 1;"}).description is None


def test_five_stars_make_a_favourite(claims):
    assert claims(exif={(MAIN, 0x4746): 5}).favourite
    assert claims(xmp=xmp("<xmp:Rating>5</xmp:Rating>")).favourite
    assert not claims(xmp=xmp("<xmp:Rating>4</xmp:Rating>")).favourite


def test_broken_xmp_leaves_the_exif_readable(claims):
    assert claims(xmp=b"<x:xmpmeta><rdf:RDF").stamps == (Stamp("exif", "2020-05-06T10:00:00"),)
