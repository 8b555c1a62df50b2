import io
import os
import random
import struct
import zlib

import numpy as np
import pytest
from PIL import Image, ImageCms, ImageOps

from ingest.media import heic, limits, preview, read
from ingest.record import Unreadable
from tests.ingest.media.looks import centre, difference
from tests.makers import EXIF, photo, picture, raw, video

FORMATS = ["jpg", "png", "webp", "tif", "gif", "bmp", "heic", "avif"]


def upright(image, orientation):
    image = image.copy()
    image.getexif()[0x112] = orientation
    return ImageOps.exif_transpose(image)


@pytest.mark.parametrize("suffix", FORMATS)
def test_each_format_is_read_by_content(tmp_path, suffix):
    path = photo(tmp_path / f"a.{suffix}", picture=picture(1)).rename(tmp_path / "named.mov")

    decoded = read(str(path))

    media_type = "image/" + {"jpg": "jpeg", "tif": "tiff"}.get(suffix, suffix)
    assert (decoded.facts.kind, decoded.facts.media_type, decoded.facts.raw) == ("photo", media_type, False)
    assert (decoded.facts.width, decoded.facts.height) == (320, 240)
    assert (decoded.pixels.shape, decoded.pixels.dtype) == ((224, 224, 3), np.uint8)
    assert difference(decoded.pixels, picture(1)) < 5


@pytest.mark.parametrize("suffix", ["jpg", "png", "tif", "heic", "avif"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_photo_is_turned_upright_once(tmp_path, suffix, orientation):
    decoded = read(str(photo(tmp_path / f"a.{suffix}", picture=picture(2), orientation=orientation)))

    expected = upright(picture(2), orientation)
    assert (decoded.facts.width, decoded.facts.height) == expected.size
    assert Image.open(io.BytesIO(decoded.thumbnail)).size == expected.size
    assert difference(decoded.pixels, expected) < 5


def heic_turned_by_exif_alone(path, image, orientation, **options):
    """The encoder would add a box for any orientation but 1, which is what is put right afterwards."""
    entry = b"\x01\x12\0\3\0\0\0\1\0"
    data = photo(path, picture=image, orientation=1, **options).read_bytes()
    path.write_bytes(data.replace(entry + b"\1", entry + bytes([orientation])))
    return str(path)


@pytest.mark.parametrize(
    ("orientation", "size", "options"),
    [(3, (320, 240), {}), (8, (320, 240), {}), (6, (1728, 1296), {"thumbnails": [320]})],
)
def test_a_heic_whose_boxes_hold_no_turn_follows_its_exif(tmp_path, orientation, size, options):
    decoded = read(heic_turned_by_exif_alone(tmp_path / "a.heic", picture(2, size), orientation, **options))

    expected = upright(picture(2, size), orientation)
    assert (decoded.facts.width, decoded.facts.height) == expected.size
    assert difference(decoded.pixels, expected) < 5


def test_a_heic_that_a_converter_turned_already_is_not_turned_again(tmp_path):
    standing = picture(2, (240, 320))
    assert difference(read(heic_turned_by_exif_alone(tmp_path / "a.heic", standing, 6)).pixels, standing) < 5


def test_an_unknown_orientation_means_upright(tmp_path):
    assert difference(read(str(photo(tmp_path / "a.jpg", picture=picture(2), orientation=9))).pixels, picture(2)) < 5


@pytest.mark.parametrize("suffix", ["jpg", "png"])
def test_a_large_photo_keeps_its_true_size_and_gets_a_small_bare_thumbnail(tmp_path, suffix):
    large = picture(3, (3603, 2401))
    path = photo(tmp_path / f"a.{suffix}", picture=large, at=(1, 2), comment="private", compress_level=1)

    decoded = read(str(path))

    assert (decoded.facts.width, decoded.facts.height) == large.size
    assert difference(decoded.pixels, large) < 3
    thumbnail = Image.open(io.BytesIO(decoded.thumbnail))
    assert thumbnail.size == (400, 267)
    assert not {"exif", "xmp", "comment", "icc_profile"} & set(thumbnail.info)


def test_a_panorama_beyond_pillows_own_limit_is_read(tmp_path):
    facts = read(str(photo(tmp_path / "a.jpg", picture=Image.new("L", (30_000, 6_500), 90), quality=10))).facts
    assert (facts.width, facts.height) == (30_000, 6_500)


def test_a_preview_is_upright_and_never_enlarged(tmp_path):
    path = str(photo(tmp_path / "a.jpg", picture=picture(1, (1600, 1200)), orientation=6))
    assert Image.open(io.BytesIO(preview(path, 1000))).size == (750, 1000)
    assert Image.open(io.BytesIO(preview(path, 4000))).size == (1200, 1600)


def test_only_the_first_picture_of_a_stereo_or_motion_photo_is_read(tmp_path):
    stereo = photo(tmp_path / "a.mpo", picture=picture(1), save_all=True, append_images=[picture(2)])
    motion = photo(tmp_path / "b.jpg", picture=picture(1))
    motion.write_bytes(motion.read_bytes() + video(tmp_path / "b.mp4").read_bytes())
    for decoded in (read(str(stereo)), read(str(motion))):
        assert decoded.facts.media_type == "image/jpeg"
        assert difference(decoded.pixels, picture(1)) < 5


@pytest.mark.parametrize(
    ("name", "image", "colour"),
    [
        ("cmyk.jpg", Image.new("CMYK", (64, 64), (0, 255, 255, 0)), (255, 0, 0)),
        ("grey.jpg", Image.new("L", (64, 64), 77), (77, 77, 77)),
        ("palette.png", Image.new("RGB", (64, 64), (0, 102, 204)).convert("P"), (0, 102, 204)),
        ("clear.png", Image.new("RGBA", (64, 64), (255, 0, 0, 0)), (255, 255, 255)),
        ("half-clear.png", Image.new("LA", (2000, 2000), (0, 128)), (127, 127, 127)),
        ("deep.png", Image.new("I;16", (64, 64), 100 * 257), (100, 100, 100)),
        ("deep.tif", Image.new("I;16", (64, 64), 100 * 257), (100, 100, 100)),
        ("float.tif", Image.new("F", (64, 64), 0.2), (51, 51, 51)),
        ("fax.tif", Image.new("1", (64, 64), 1), (255, 255, 255)),
    ],
)
def test_every_mode_looks_the_same_in_srgb(tmp_path, name, image, colour):
    decoded = read(str(photo(tmp_path / name, picture=image, camera="Nikon Coolscan")))
    assert centre(decoded) == pytest.approx(colour, abs=2)
    assert not decoded.facts.raw


def test_a_colour_profile_is_applied_and_a_damaged_one_ignored(tmp_path):
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = srgb.replace(b"rXYZ", b"????").replace(b"bXYZ", b"rXYZ").replace(b"????", b"bXYZ")
    red = Image.new("RGB", (64, 64), (200, 0, 0))
    for profile, colour in [(swapped, (0, 0, 200)), (srgb, (200, 0, 0)), (b"junk" * 50, (200, 0, 0))]:
        decoded = read(str(photo(tmp_path / "a.png", picture=red, icc_profile=profile)))
        assert centre(decoded) == pytest.approx(colour, abs=2)


def test_wide_gamuts_named_without_a_profile_are_converted(tmp_path):
    # sRGB's pure red is (234, 51, 35) in Display P3 and (219, 0, 0) in Adobe RGB.
    in_p3, in_adobe = Image.new("RGB", (64, 64), (234, 51, 35)), Image.new("RGB", (64, 64), (219, 0, 0))
    avif = photo(tmp_path / "a.avif", picture=in_p3, quality=100)
    avif.write_bytes(avif.read_bytes().replace(b"nclx\0\1", b"nclx\0\x0c"))
    heif = photo(tmp_path / "a.heic", picture=in_p3, quality=100, color_primaries=12, transfer_characteristics=13)
    jpeg = photo(tmp_path / "a.jpg", picture=in_adobe, exif={(EXIF, 0xA005): {1: "R03"}})
    for path in (avif, heif, jpeg):
        assert centre(read(str(path))) == pytest.approx((255, 0, 0), abs=8)


def test_a_heic_is_read_from_its_thumbnail_only_when_that_is_large_enough(tmp_path, monkeypatch):
    large, decodes = picture(4, (1728, 1296)), []
    monkeypatch.setattr(heic, "shrunk", lambda *_: decodes.append("whole"))
    for side, expected in [(320, []), (160, ["whole"])]:
        decoded = read(str(photo(tmp_path / "a.heic", picture=large, thumbnails=[side])))
        assert decodes == expected
        assert (decoded.facts.width, decoded.facts.height) == large.size
        assert difference(decoded.pixels, large) < 5


@pytest.mark.parametrize(("tile_size", "orientation"), [(0, 1), (0, 8), (256, 1), (256, 3), (256, 6)])
def test_the_quick_heic_decode_joins_and_turns_the_tiles(tmp_path, tile_size, orientation):
    image = picture(5, (640, 448))
    path = photo(tmp_path / "a.heic", picture=image, tile_size=tile_size, orientation=orientation)

    small = heic.shrunk(path.read_bytes(), 1 / 2)

    assert small.size == upright(image.reduce(2), orientation).size
    assert difference(np.asarray(small.resize((224, 224))), upright(image, orientation)) < 5


def test_the_quick_heic_decode_declines_a_mirrored_or_damaged_layout(tmp_path):
    assert heic.shrunk(photo(tmp_path / "a.heic", orientation=2).read_bytes(), 1 / 2) is None
    whole = photo(tmp_path / "b.heic", picture=picture(1), tile_size=128).read_bytes()
    chance = random.Random(0)
    for _ in range(60):
        data = bytearray(whole)
        data[chance.randrange(whole.index(b"mdat"))] = chance.randrange(256)
        small = heic.shrunk(bytes(data), 1 / 2)
        assert small is None or max(small.size) <= 192


def test_a_jpeg_cut_short_is_read_while_it_shows_a_picture(tmp_path):
    path = photo(tmp_path / "a.jpg", picture=picture(1))
    whole = path.read_bytes()
    path.write_bytes(whole[: len(whole) * 7 // 10])
    assert read(str(path)).facts.claims.stamps[0].time == "2020-05-06T10:00:00"

    path.write_bytes(whole[: whole.index(b"\xff\xda") + 16])
    with pytest.raises(Unreadable, match="before its picture begins"):
        read(str(path))


@pytest.mark.parametrize(
    ("content", "reason"),
    [(b"", "empty"), (b"Not found\n" * 50, "known format"), (b"\x89PNG\r\n\x1a\n", "damaged"), (b"FUJIFILM", "RAW")],
)
def test_unusable_content_is_refused_with_a_reason(tmp_path, content, reason):
    (tmp_path / "a.jpg").write_bytes(content)
    with pytest.raises(Unreadable, match=reason):
        read(str(tmp_path / "a.jpg"))


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("suffix", [*FORMATS, "dng", "mp4"])
def test_a_damaged_file_is_read_or_refused_but_raises_nothing_else(tmp_path, suffix):
    make = {"dng": raw, "mp4": video}.get(suffix, photo)
    path = make(tmp_path / f"a.{suffix}", picture=picture(1, (64, 48)))
    whole, chance = path.read_bytes(), random.Random(0)
    for _ in range(20):
        path.write_bytes(whole[: chance.randrange(len(whole))])
        try:
            assert read(str(path)).pixels.shape == (224, 224, 3)
        except Unreadable as error:
            assert str(error).endswith(".")


def test_damaged_exif_leaves_the_picture_readable(tmp_path):
    picture(1).save(tmp_path / "a.jpg", exif=b"Exif\0\0XX" + bytes(range(60)))
    assert difference(read(str(tmp_path / "a.jpg")).pixels, picture(1)) < 5


@pytest.mark.parametrize(("side", "reason"), [(40_000, "limit of 1,000 megapixels"), (30_000, "2 GB of memory")])
def test_a_picture_over_a_limit_is_refused_from_its_header(tmp_path, side, reason):
    path = photo(tmp_path / "a.png")
    data = bytearray(path.read_bytes())
    data[16:24] = struct.pack(">2I", side, side)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    path.write_bytes(data)
    with pytest.raises(Unreadable, match=reason):
        read(str(path))


def test_a_file_over_the_size_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_STILL_BYTES", 100)
    with pytest.raises(Unreadable, match="over the limit"):
        read(str(photo(tmp_path / "a.jpg")))


def test_a_missing_file_is_not_called_unreadable(tmp_path):
    with pytest.raises(FileNotFoundError):
        read(str(tmp_path / "gone.jpg"))


@pytest.mark.parametrize("make", [photo, raw, video])
def test_a_name_that_is_not_utf8_is_read(tmp_path, make):
    path = make(tmp_path / ("a.mp4" if make is video else "a.jpg"))
    try:
        path = path.rename(tmp_path / os.fsdecode(b"caf\xe9.jpg"))
    except OSError:
        pytest.skip("this file system takes only Unicode names")
    assert read(str(path)).facts.claims.stamps
