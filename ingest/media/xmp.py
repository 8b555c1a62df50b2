"""XMP, from a sidecar or from inside a media file."""

import codecs
import re
import threading
from collections.abc import Iterator
from xml.etree import ElementTree
from xml.parsers import expat

import exiv2

from ingest.faces import Box
from ingest.faces.regions import box_of
from ingest.media import values
from ingest.media.limits import MAX_XMP_DEPTH, MAX_XMP_NAMES
from ingest.record import Claims, Region, Unreadable

exiv2.LogMsg.setLevel(exiv2.LogMsg.Level.mute)

_PACKET_HEADER = '<?xpacket begin="\ufeff" id="W5M0MpCehiHzreSzNTczkc9d"?>'  # exiv2 knows a sidecar by it
_SYNTAX = ("adobe:ns:meta/", "http://www.w3.org/")  # the namespaces of the wrapper, of RDF and of XML
_RDF = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}"
_LISTS = (f"{_RDF}Bag", f"{_RDF}Seq")
_TOOLKIT = threading.Lock()  # Adobe's toolkit, inside exiv2, keeps one table of namespaces for the whole process

# Inside a structure, exiv2 keeps the prefixes that the file chose. A region is the first group.
_REGION = re.compile(
    r"(Xmp\.(?:[^./]+\.Regions|MP\.RegionInfo|iptcExt\.(?:PersonInImageWDetails|ImageRegion))"
    r"(?:/[^/]+)??\[\d+\])(?:/[^/:]+:(?:Area|RegionBoundary))?/[^/:]+:(\w+)"
)
_NAME_FIELDS = ("Name", "PersonDisplayName", "PersonName", "PersonInImage")


def read_xmp(packet: bytes, camera: str | None = None) -> Claims:
    """What an XMP sidecar or packet says."""
    encoding = "utf-16" if packet.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig"
    try:
        document = re.sub(r"^<\?xml\s[^>]*>", "", packet.decode(encoding).strip("\0 \t\r\n"))
        if not _check(document):
            return Claims()
        if found := _parse(document, camera) or _parse(_without_repeats(document), camera):
            return found
    except (UnicodeError, expat.ExpatError, exiv2.Exiv2Error) as error:
        raise Unreadable(f"It is not valid XMP: {error}.") from error
    raise Unreadable("It is not valid XMP: a property is badly formed.")


def _parse(document: str, camera: str | None) -> Claims | None:
    """None if exiv2 gives up, which it only logs."""
    data = (_PACKET_HEADER + document).encode()
    with _TOOLKIT:
        sidecar = exiv2.ImageFactory.open(data)
        sidecar.readMetadata()
        return None if sidecar.xmpData().empty() else values.merged(claims(sidecar.xmpData(), camera))


def _without_repeats(document: str) -> str:
    """Some programs append a property without looking whether it is there, and exiv2 then refuses everything.

    Lists of words are joined. Of other values, the first that is not empty holds.
    """
    whole = ElementTree.Element(f"{_RDF}RDF")
    description = ElementTree.SubElement(whole, f"{_RDF}Description")
    kept: dict[str, ElementTree.Element] = {}
    for rdf in ElementTree.fromstring(document).iter(f"{_RDF}RDF"):
        for element in (element for part in rdf for element in _properties(part)):
            first = kept.setdefault(element.tag, element)
            items = next((child for child in first if child.tag in _LISTS), None)
            if items is not None and first is not element:
                items.extend(element.findall(f"*/{_RDF}li"))
            elif not (len(first) or first.attrib or (first.text or "").strip()):
                kept[element.tag] = element
    description.extend(kept.values())
    return ElementTree.tostring(whole, encoding="unicode")


def _properties(description: ElementTree.Element) -> Iterator[ElementTree.Element]:
    for name, value in description.items():
        if name.startswith("{") and not name[1:].startswith(_SYNTAX):
            element = ElementTree.Element(name)
            element.text = value
            yield element
    yield from description


def _check(document: str) -> bool:
    """Refuse broken or hostile XML before exiv2 sees it. Returns whether it holds any property."""
    depth = 0
    names: set[str] = set()

    def enter(name: str, attributes: dict[str, str]) -> None:
        nonlocal depth
        names.update(key for key in (name, *attributes) if not key.startswith(_SYNTAX))
        if len(names) > MAX_XMP_NAMES:
            raise Unreadable(f"It has more than the limit of {MAX_XMP_NAMES:,} different properties.")
        depth += 1
        if depth > MAX_XMP_DEPTH:
            raise Unreadable(f"Its XML is nested deeper than the limit of {MAX_XMP_DEPTH} levels.")

    def leave(*_: object) -> None:
        nonlocal depth
        depth -= 1

    def refuse_doctype(*_: object) -> None:
        raise Unreadable("It is not valid XMP: it has a document type declaration.")

    parser = expat.ParserCreate(namespace_separator=" ")
    parser.StartElementHandler, parser.EndElementHandler = enter, leave
    parser.StartDoctypeDeclHandler = refuse_doctype
    parser.Parse(document, True)
    return bool(names)


def claims(xmp: exiv2.XmpData, camera: str | None = None) -> Claims:
    data = {datum.key(): datum for datum in xmp}

    def every(key: str) -> list[str]:
        return _strings(data[f"Xmp.{key}"]) if f"Xmp.{key}" in data else []

    def first(key: str) -> str:
        return next(iter(every(key)), "")

    latitude, longitude = (
        f"{first(f'exif.{key}')} {first(f'exif.{key}Ref')}" for key in ("GPSLatitude", "GPSLongitude")
    )
    faces = _named_faces(data)
    return Claims(
        stamps=(
            *values.stamp("xmp", first("exif.DateTimeOriginal")),
            *values.stamp("xmp", first("photoshop.DateCreated")),
            *values.stamp("xmp_created", first("xmp.CreateDate")),
            *values.stamp("gps", first("exif.GPSTimeStamp") or first("exif.GPSDateTime"), utc=True),
        ),
        position=values.position(latitude, longitude),
        title=values.caption(*every("dc.title"), camera=camera),
        description=values.caption(*every("dc.description"), *every("tiff.ImageDescription"), camera=camera),
        tags=values.words(
            every("dc.subject")
            + [path.rpartition("|")[2] for path in every("lr.hierarchicalSubject")]
            + [path.rpartition("/")[2] for path in every("digiKam.TagsList") + every("MicrosoftPhoto.LastKeywordXMP")]
        ),
        people=values.words([name for name, _ in faces] + every("iptcExt.PersonInImage")),
        favourite=values.sexagesimal(first("xmp.Rating")) == 5,
        regions=tuple(Region(name, box) for text, box in faces if box and (name := values.text(text))),
    )


def _named_faces(data: dict[str, exiv2.Xmpdatum]) -> list[tuple[str, Box | None]]:
    regions: dict[str, dict[str, list[str]]] = {}
    for key, datum in data.items():
        if match := _REGION.fullmatch(key):
            regions.setdefault(match[1], {})[match[2]] = _strings(datum)
    return [
        (name, box_of(region))
        for key, region in regions.items()
        if region.get("Type", ["Face"]) == ["Face"]  # not a pet, a barcode or the point of focus
        for field in _NAME_FIELDS
        if field != "Name" or "ImageRegion" not in key  # IPTC names the region itself there
        for name in region.get(field, [])[: None if field == "PersonInImage" else 1]
    ]


def _strings(datum: exiv2.Xmpdatum) -> list[str]:
    """A list's items, a text's translations with the default first, or the one plain value."""
    value = datum.value()
    if isinstance(value, exiv2.LangAltValue):
        return [value[language] for language in sorted(value, key=lambda language: language != "x-default")]
    if isinstance(value, exiv2.XmpArrayValue):
        return list(value)
    return [datum.toString()]
