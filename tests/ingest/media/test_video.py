import struct
from fractions import Fraction

import av
import pytest
from PIL import Image, ImageOps

from ingest.media import read
from ingest.record import Stamp, Unreadable
from tests.ingest.media.looks import centre, difference
from tests.makers import picture, video

APPLE = "com.apple.quicktime."


@pytest.mark.parametrize(
    ("suffix", "media_type"),
    [("mp4", "mp4"), ("mov", "quicktime"), ("avi", "x-msvideo"), ("mts", "mp2t"), ("mkv", "x-matroska")],
)
def test_each_container_is_read_by_content(tmp_path, suffix, media_type):
    decoded = read(str(video(tmp_path / f"a.{suffix}", picture=picture(1), seconds=2).rename(tmp_path / "a.jpg")))

    facts = decoded.facts
    assert (facts.kind, facts.media_type, facts.width, facts.height) == ("video", f"video/{media_type}", 320, 240)
    assert facts.duration_seconds == pytest.approx(2, abs=0.3)
    assert difference(decoded.pixels, picture(1)) < 6


@pytest.mark.parametrize("rotation", [90, 180, 270])
def test_a_display_rotation_is_applied(tmp_path, rotation):
    decoded = read(str(video(tmp_path / "a.mp4", picture=picture(1), rotation=rotation)))
    expected = picture(1).rotate(-rotation, expand=True)
    assert (decoded.facts.width, decoded.facts.height) == expected.size
    assert difference(decoded.pixels, expected) < 6


def test_a_mirroring_display_matrix_is_applied(tmp_path):
    path = video(tmp_path / "a.mp4", picture=picture(1))
    data = bytearray(path.read_bytes())
    struct.pack_into(">i", data, data.rindex(b"tkhd") + 44, -1 << 16)
    path.write_bytes(data)
    assert difference(read(str(path)).pixels, ImageOps.mirror(picture(1))) < 6


def test_wide_pixels_widen_the_size(tmp_path):
    facts = read(str(video(tmp_path / "a.mp4", sample_aspect_ratio=Fraction(3, 2)))).facts
    assert (facts.width, facts.height) == (480, 240)


@pytest.mark.parametrize("suffix", ["mp4", "mts", "avi"])
def test_the_poster_is_not_a_black_opening(tmp_path, suffix):
    frames = [Image.new("RGB", (320, 240))] * 6 + [picture(1)] * 9
    assert difference(read(str(video(tmp_path / f"a.{suffix}", frames=frames))).pixels, picture(1)) < 6


def test_the_poster_is_sought_beyond_a_long_black_opening(tmp_path):
    frames = [Image.new("RGB", (64, 48))] * 130 + [picture(1, (64, 48))] * 130
    assert difference(read(str(video(tmp_path / "a.mp4", frames=frames, gop_size=20))).pixels, frames[-1]) < 10


@pytest.mark.parametrize(("transfer", "white", "mid_grey"), [(16, 148, 97), (18, 191, 97)])
def test_hdr_is_tone_mapped(tmp_path, transfer, white, mid_grey):
    # PQ and HLG levels of diffuse white and an 18% grey card, from ITU-R BT.2408.
    def shown(level):
        grey = Image.new("RGB", (64, 64), (level,) * 3)
        return centre(read(str(video(tmp_path / "a.mp4", picture=grey, color_trc=transfer, color_primaries=9))))[1]

    assert shown(mid_grey) == pytest.approx(104, abs=10)
    assert 215 < shown(white) < shown(255)


def test_a_phones_metadata_is_read(tmp_path):
    tags = {
        f"{APPLE}creationdate": "2020-05-06T12:00:00+0200",
        f"{APPLE}location.ISO6709": "-33.8568+151.2153+012.000/",
        f"{APPLE}make": "Apple",
        f"{APPLE}model": "iPhone 12",
        f"{APPLE}description": "Ferry",
    }
    facts = read(str(video(tmp_path / "a.mov", metadata=tags, content_identifier="AB-12"))).facts

    assert facts.claims.stamps == (
        Stamp("quicktime", "2020-05-06T12:00:00", False, 120),
        Stamp("video", "2020-05-06T10:00:00", True, 120),
    )
    assert facts.claims.position == (-33.8568, 151.2153)
    assert (facts.camera, facts.content_identifier, facts.claims.description) == ("Apple iPhone 12", "AB-12", "Ferry")


@pytest.mark.parametrize(
    ("location", "position"),
    [("+51.4169-000.0806/", (51.4169, -0.0806)), ("+4030.0-0731530/", (40.5, -73.25833)), ("+00.0+000.0/", None)],
)
def test_each_notation_of_a_position_is_read(tmp_path, location, position):
    claims = read(str(video(tmp_path / "a.mkv", metadata={"location": location}))).facts.claims
    assert claims.position == pytest.approx(position)


@pytest.mark.parametrize("taken", [None, "1970-01-01T00:00:00"])
def test_a_zero_creation_time_is_no_date(tmp_path, taken):
    assert read(str(video(tmp_path / "a.mkv", taken=taken))).facts.claims.stamps == ()


def test_a_camcorders_clock_is_read_from_the_frames(tmp_path):
    path = video(tmp_path / "a.mts")
    note = b"MDPM\x02\x18\x02\x20\x18\x06\x19\x23\x14\x05\x59"
    data = path.read_bytes()
    at = data.index(b"x264 - core")  # the encoder's own note, which travels the same way
    path.write_bytes(data[:at] + note + data[at + len(note) :])
    assert read(str(path)).facts.claims.stamps == (Stamp("video", "2018-06-23T14:05:59"),)


@pytest.mark.parametrize(
    "playlist",
    ["ffconcat version 1.0\nfile other.mts\n", "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nother.mts\n"],
)
def test_a_playlist_named_as_a_video_opens_nothing(tmp_path, monkeypatch, playlist):
    monkeypatch.chdir(video(tmp_path / "other.mts").parent)
    (tmp_path / "a.mp4").write_text(playlist)
    with pytest.raises(Unreadable, match="known format"):
        read(str(tmp_path / "a.mp4"))


def test_sound_alone_is_refused(tmp_path):
    with av.open(str(tmp_path / "a.mp4"), "w") as out:
        stream, silence = out.add_stream("aac", 8000), av.AudioFrame("fltp", "stereo", 1024)
        for plane in silence.planes:
            plane.update(bytes(plane.buffer_size))
        silence.sample_rate = 8000
        out.mux(stream.encode(silence) + stream.encode())
    with pytest.raises(Unreadable, match="no video"):
        read(str(tmp_path / "a.mp4"))
