import subprocess
import sys

import pytest

from ingest.media.xmp import read_xmp
from ingest.record import Claims, Stamp, Unreadable
from tests.makers import xmp

PACKET = xmp(taken="1987-09-01T08:30:00+02:00", description="Första dagen", tags=["school"]).decode()
SAID = Claims((Stamp("xmp", "1987-09-01T08:30:00", False, 120),), description="Första dagen", tags=("school",))


@pytest.mark.parametrize(
    "saved",
    [
        PACKET.encode(),
        PACKET.replace("\n", "\r\n").encode("utf-8-sig"),
        f"\ufeff{PACKET}".encode("utf-16-be"),
        f'<?xml version="1.0" encoding="UTF-16"?>\n{PACKET}'.encode("utf-16"),
        f'\n<?xpacket begin="\ufeff" id="W5M0MpCehiHzreSzNTczkc9d"?>{PACKET}<?xpacket end="w"?>\0'.encode(),
        "\n".join(PACKET.splitlines()[1:-1]).encode(),
        PACKET.replace("exif:", "e:").replace(":exif=", ":e=").replace("dc:", "d:").replace(":dc=", ":d=").encode(),
    ],
    ids=["plain", "Windows", "UTF-16BE", "declared", "wrapped", "bare RDF", "other prefixes"],
)
def test_a_sidecar_reads_the_same_however_it_was_saved(saved):
    assert read_xmp(saved) == SAID


def test_values_may_be_attributes():
    attributes = (
        b'exif:GPSLatitude="33,51.6S" exif:GPSLongitude="151.2" exif:GPSTimeStamp="2020-01-01T10:00:00+02:00" '
        b'dc:title="Opera" rdf:about'
    )
    claims = read_xmp(xmp().replace(b"rdf:about", attributes))
    assert claims == Claims((Stamp("gps", "2020-01-01T08:00:00", True, 120),), (-33.86, 151.2), "Opera")


@pytest.mark.parametrize("mwg", ["mwg-rs", "regions"])
def test_named_faces_are_people_and_other_regions_are_not(mwg):
    namespaces = {
        mwg: "http://www.metadataworkinggroup.com/schemas/regions/",
        "MP": "http://ns.microsoft.com/photo/1.2/",
        "MPRI": "http://ns.microsoft.com/photo/1.2/t/RegionInfo#",
        "MPReg": "http://ns.microsoft.com/photo/1.2/t/Region#",
    }
    body = f"""
        <{mwg}:Regions rdf:parseType="Resource"><{mwg}:RegionList><rdf:Bag>
          <rdf:li><rdf:Description {mwg}:Name="Ana" {mwg}:Type="Face"/></rdf:li>
          <rdf:li rdf:parseType="Resource"><{mwg}:Name>Ben</{mwg}:Name></rdf:li>
          <rdf:li {mwg}:Name="Centre" {mwg}:Type="Focus"/>
          <rdf:li {mwg}:Type="Face"/>
        </rdf:Bag></{mwg}:RegionList></{mwg}:Regions>
        <MP:RegionInfo rdf:parseType="Resource"><MPRI:Regions><rdf:Bag>
          <rdf:li MPReg:PersonDisplayName="Chen"/>
        </rdf:Bag></MPRI:Regions></MP:RegionInfo>"""
    assert read_xmp(xmp(body, people=["Ana", "Dee"], namespaces=namespaces)).people == ("Ana", "Ben", "Chen", "Dee")


@pytest.mark.parametrize(
    ("packet", "reason"),
    [
        (b"", "not valid XMP"),
        (PACKET.encode()[:-30], "not valid XMP"),
        (PACKET.encode("cp1252"), "not valid XMP"),
        (b'<!DOCTYPE x [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;">]>' + xmp("<dc:title>&b;</dc:title>"), "document type"),
        (xmp("<dc:a>" * 5000 + "</dc:a>" * 5000), "nested deeper"),
        (xmp("<dc:title><dc:a>1</dc:a><dc:b>2</dc:b></dc:title>"), "badly formed"),
        (xmp("".join(f"<dc:a{n}/>" for n in range(6000))), "different properties"),
    ],
    ids=["empty", "cut short", "not Unicode", "entities", "deep", "not RDF", "wide"],
)
def test_broken_xml_is_refused_with_a_reason(packet, reason):
    with pytest.raises(Unreadable, match=reason):
        read_xmp(packet)


@pytest.mark.parametrize(
    "repeated",
    [
        PACKET.replace("<exif:", "<xmp:Label>a</xmp:Label><xmp:Label>b</xmp:Label><exif:DateTimeOriginal/><exif:"),
        PACKET.replace("rdf:about", 'xmp:Label="a" rdf:about').replace("<exif:", "<xmp:Label>b</xmp:Label><exif:"),
        PACKET.replace("</rdf:RDF>", xmp(taken="2001-01-01", description="b").decode().splitlines()[2] + "</rdf:RDF>"),
    ],
    ids=["elements", "attribute and element", "second description"],
)
def test_of_a_repeated_property_the_first_value_holds(repeated):
    assert read_xmp(repeated.encode()) == SAID
    assert read_xmp(PACKET.encode()) == SAID


def test_repeated_lists_are_joined_and_faces_are_kept():
    face = '<r:Regions rdf:parseType="Resource"><r:RegionList><rdf:Bag><rdf:li r:Name="Ana"/></rdf:Bag></r:RegionList>'
    body = f"{face}</r:Regions><dc:subject><rdf:Bag><rdf:li>sea</rdf:li></rdf:Bag></dc:subject>"
    regions = {"r": "http://www.metadataworkinggroup.com/schemas/regions/"}
    assert read_xmp(xmp(body, tags=["sand", "sea"], namespaces=regions)) == Claims(
        tags=("sea", "sand"), people=("Ana",)
    )


def test_a_sidecar_that_says_nothing_is_no_error():
    assert read_xmp(xmp()) == Claims()


def test_neither_sidecars_nor_the_worker_import_a_decoder():
    heavy = "{'av', 'rawpy', 'pillow_heif', 'PIL', 'numpy'}"
    code = f"import sys, ingest.media.xmp, ingest.media.worker; print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
