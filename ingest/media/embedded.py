"""The EXIF, IPTC and XMP inside a photo, read by exiv2."""

import io
import re
from contextlib import suppress
from datetime import timedelta

import exiv2
from PIL import TiffImagePlugin

from ingest import charsets
from ingest.media import values, xmp
from ingest.record import Claims, Facts, Stamp, Unreadable

_DEVELOPED = ("0", "1", "2", "3", "5", "6", "8")  # grey either way round, RGB, palette, CMYK, YCbCr, Lab
_APPLE_NOTE = b"Apple iOS\0\0\1MM"
_APPLE_CONTENT_IDENTIFIER = 0x11
# Phones fill the user comment with their own readings, such as `filter: 0; fileterIntensity: 0.0;` or JSON.
_MACHINE_COMMENT = re.compile(r"[={}_\0-\x08]|:\s*-?\d[\d.]*\s*[;,]|^\w*\d\w*$|^(Screenshot|User comments)$", re.ASCII)


class Embedded:
    """A photo's metadata. What is missing or damaged reads as absent."""

    def __init__(self, data: bytes, packet: bytes = b"") -> None:
        """`packet` is the file's XMP as its decoder found it. exiv2 does not hand it out of every format."""
        self._data = data  # exiv2 reads it in place
        self._exif, self._iptc, self._xmp = exiv2.ExifData(), exiv2.IptcData(), exiv2.XmpData()
        self._packet = packet
        self.media_type, self._byte_order = "", exiv2.ByteOrder.littleEndian
        with suppress(Exception):  # C++ errors arrive as several types
            self._image = exiv2.ImageFactory.open(data)
            # Taken before reading, so that all that precedes a damaged part is kept.
            self._exif, self._iptc, self._xmp = self._image.exifData(), self._image.iptcData(), self._image.xmpData()
            self._image.readMetadata()
            self.media_type, self._byte_order = self._image.mimeType(), self._image.byteOrder()
            self._packet = packet or _raw(self._image.xmpPacket())

    @property
    def adobe_rgb(self) -> bool:
        """Cameras set to Adobe RGB embed no profile: they name the DCF option file's rules instead."""
        return self._text("Iop.InteroperabilityIndex") == "R03"

    @property
    def ordinary_tiff(self) -> bool:
        """Whether the first picture is the main one and is developed. A RAW's is a preview or a mosaic."""
        return (
            self.media_type == "image/tiff"
            and self._text("Image.PhotometricInterpretation") in _DEVELOPED
            and self._text("Image.NewSubfileType") != "1"
            and not (self._text("Image.DNGVersion") or self._text("Image.SubIFDs"))
        )

    def facts(self, media_type: str, size: tuple[int, int]) -> Facts:
        camera = values.camera_name(self._text("Image.Make"), self._text("Image.Model"))
        exif, iptc = self._exif_claims(camera), self._iptc_claims(camera)
        # EXIF's clock and position are the camera's own; words are best kept in XMP, which is always Unicode.
        recorded = Claims(stamps=exif.stamps, position=exif.position)
        worded = Claims(title=exif.title, description=exif.description, tags=exif.tags, favourite=exif.favourite)
        offsets = (values.offset_minutes(self._text(f"Photo.OffsetTime{of}")) for of in ("Original", "Digitized", ""))
        offset = next((minutes for minutes in offsets if minutes is not None), None)
        return Facts(
            "photo",
            media_type,
            *size,
            claims=values.merged(recorded, self._xmp_claims(camera), iptc, worded, offset=offset),
            camera=camera,
            subsecond=values.text(self._text("Photo.SubSecTimeOriginal")),
            content_identifier=self._content_identifier(),
        )

    def _xmp_claims(self, camera: str | None) -> Claims:
        """A packet that exiv2 gave up on is read as a sidecar is."""
        if self._xmp.empty() and (packet := self._packet or self._bytes("Image.XMLPacket")):
            with suppress(Unreadable):
                return xmp.read_xmp(packet, camera)
        return xmp.claims(self._xmp, camera)

    def _exif_claims(self, camera: str | None) -> Claims:
        tag = self._text
        original = tag("Photo.DateTimeOriginal") or tag("Image.DateTimeOriginal")  # TIFF/EP, in RAW files
        return Claims(
            stamps=(
                *values.stamp("exif", original, tag("Photo.OffsetTimeOriginal")),
                *values.stamp("exif_digitized", tag("Photo.DateTimeDigitized"), tag("Photo.OffsetTimeDigitized")),
                *self._gps_stamp(),
                *values.stamp("exif_modified", tag("Image.DateTime"), tag("Photo.OffsetTime")),
            ),
            position=values.position(
                f"{tag('GPSInfo.GPSLatitude')} {tag('GPSInfo.GPSLatitudeRef')}",
                f"{tag('GPSInfo.GPSLongitude')} {tag('GPSInfo.GPSLongitudeRef')}",
            ),
            title=values.caption(self._windows_text("XPTitle"), tag("Photo.ImageTitle"), camera=camera),
            description=values.caption(
                tag("Image.ImageDescription"),
                self._windows_text("XPComment"),
                self._windows_text("XPSubject"),
                self._user_comment(),
                camera=camera,
            ),
            tags=values.words(self._windows_text("XPKeywords").split(";")),
            favourite=tag("Image.Rating") == "5",
        )

    def _gps_stamp(self) -> tuple[Stamp, ...]:
        hours = values.sexagesimal(self._text("GPSInfo.GPSTimeStamp"))
        if not hours < 24:
            return ()
        time = timedelta(seconds=int(hours * 3600 + 0.001))
        return values.stamp("gps", f"{self._text('GPSInfo.GPSDateStamp')} {time}", utc=True)

    def _iptc_claims(self, camera: str | None) -> Claims:
        written: dict[str, list[bytes]] = {}
        for datum in self._iptc:
            written.setdefault(datum.tagName(), []).append(_raw(datum.toString()))
        words = b" ".join(value for name in ("ObjectName", "Caption", "Keywords") for value in written.get(name, ()))
        encoding = charsets.declared(b"".join(written.get("CharacterSet", ()))) or charsets.guess(words)
        fields = {name: [charsets.decode(value, encoding) for value in some] for name, some in written.items()}
        day, time = (fields.get(name, [""])[0] for name in ("DateCreated", "TimeCreated"))
        return Claims(
            # exiv2 gives a time without an offset as +00:00, so that offset says nothing.
            stamps=values.stamp("iptc", f"{day}T{time.removesuffix('+00:00')}") or values.stamp("iptc", day),
            title=values.caption(*fields.get("ObjectName", ()), camera=camera),
            description=values.caption(*fields.get("Caption", ()), camera=camera),
            tags=values.words(fields.get("Keywords", ())),
        )

    def _user_comment(self) -> str:
        field = self._bytes("Photo.UserComment")
        charset, body = field[:8], field[8:]
        if charset == b"UNICODE\0":
            # Writers disagree on the byte order. In any one script, the high bytes vary far less than the low ones.
            even, odd = len(set(body[0::2])), len(set(body[1::2]))
            unclear = max(even, odd) < 2 * min(even, odd)
            big = self._byte_order == exiv2.ByteOrder.bigEndian if unclear else even < odd
            comment = body.decode("utf-16-be" if big else "utf-16-le", "ignore")
        elif charset == b"JIS\0\0\0\0\0":
            comment = charsets.decode_jis(body.rstrip(b"\0 "))
        else:
            comment = charsets.decode(body)
        comment = comment.strip("\0 ")
        return "" if _MACHINE_COMMENT.search(comment) else comment

    def _content_identifier(self) -> str | None:
        """From Apple's maker note, which exiv2 leaves whole: a TIFF directory behind a signature."""
        if self._text("Image.Make") != "Apple" or not (note := self._bytes("Photo.MakerNote")).startswith(_APPLE_NOTE):
            return None
        directory, file = TiffImagePlugin.ImageFileDirectory_v2(prefix=b"MM"), io.BytesIO(note)
        file.seek(len(_APPLE_NOTE))
        directory.load(file)
        identifier = directory.get(_APPLE_CONTENT_IDENTIFIER)
        return values.text(identifier) if isinstance(identifier, str) else None

    def _find(self, key: str) -> exiv2.Exifdatum | None:
        found = self._exif.findKey(exiv2.ExifKey(f"Exif.{key}"))
        return None if found == self._exif.end() else found

    def _text(self, key: str) -> str:
        datum = self._find(key)
        return "" if datum is None else charsets.decode(_raw(datum.toString())).strip()

    def _bytes(self, key: str) -> bytes:
        datum = self._find(key)
        value = None if datum is None or not datum.size() else datum.value()
        return bytes(value.data()) if isinstance(value, exiv2.DataValue | exiv2.StringValueBase) else b""

    def _windows_text(self, name: str) -> str:
        return self._bytes(f"Image.{name}").decode("utf-16-le", "ignore")


def _raw(value: str) -> bytes:
    """exiv2 hands over bytes that are not UTF-8 as surrogate escapes."""
    return value.encode(errors="surrogateescape")
