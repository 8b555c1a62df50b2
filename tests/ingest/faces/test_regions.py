import pytest

from ingest.faces.regions import box_of, place
from ingest.media.xmp import read_xmp
from ingest.record import Region
from tests.makers import xmp

NAMESPACES = {
    "rs": "http://www.metadataworkinggroup.com/schemas/regions/",
    "area": "http://ns.adobe.com/xmp/sType/Area#",
    "MP": "http://ns.microsoft.com/photo/1.2/",
    "MPRI": "http://ns.microsoft.com/photo/1.2/t/RegionInfo#",
    "MPReg": "http://ns.microsoft.com/photo/1.2/t/Region#",
}
WRITTEN = {
    "Metadata Working Group": """<rs:Regions rdf:parseType="Resource"><rs:RegionList><rdf:Bag><rdf:li>
        <rdf:Description rs:Name="Ada" rs:Type="Face"><rs:Area area:x="0.2" area:y="0.4" area:w="0.2" area:h="0.4"/>
        </rdf:Description></rdf:li></rdf:Bag></rs:RegionList></rs:Regions>""",
    "Microsoft": """<MP:RegionInfo rdf:parseType="Resource"><MPRI:Regions><rdf:Bag>
        <rdf:li MPReg:PersonDisplayName="Ada" MPReg:Rectangle="0.1, 0.2, 0.2, 0.4"/>
        </rdf:Bag></MPRI:Regions></MP:RegionInfo>""",
    "IPTC": """<Iptc4xmpExt:ImageRegion><rdf:Bag><rdf:li rdf:parseType="Resource"><Iptc4xmpExt:RegionBoundary
        Iptc4xmpExt:rbX="0.1" Iptc4xmpExt:rbY="0.2" Iptc4xmpExt:rbW="0.2" Iptc4xmpExt:rbH="0.4"/>
        <Iptc4xmpExt:PersonInImage><rdf:Bag><rdf:li>Ada</rdf:li></rdf:Bag></Iptc4xmpExt:PersonInImage>
        </rdf:li></rdf:Bag></Iptc4xmpExt:ImageRegion>""",
}


@pytest.mark.parametrize("standard", WRITTEN)
def test_each_standard_gives_the_same_box(standard):
    (region,) = read_xmp(xmp(WRITTEN[standard], namespaces=NAMESPACES)).regions
    assert (region.name, region.box) == ("Ada", pytest.approx((0.1, 0.2, 0.3, 0.6)))


@pytest.mark.parametrize("text", ["", "0.1, 0.2", "a, b, c, d", "nan, 0, 1, 1", "120, 80, 300, 300"])
def test_a_box_that_cannot_be_placed_is_left_out(text):
    assert box_of({"Rectangle": [text]}) is None


def test_regions_drawn_on_the_picture_as_stored_find_their_faces():
    upright = [(0.1, 0.1, 0.3, 0.2), (0.6, 0.2, 0.8, 0.3)]
    stored = [Region("Ada", (0.1, 0.7, 0.2, 0.9)), Region("Ben", (0.2, 0.2, 0.3, 0.4))]
    assert place(stored, upright) == {0: "Ada", 1: "Ben"}


def test_a_region_stays_as_drawn_though_a_turn_would_fit_another_face():
    faces = [(0.1, 0.1, 0.28, 0.28), (0.7, 0.7, 0.9, 0.9)]
    assert place([Region("Ada", (0.1, 0.1, 0.3, 0.3))], faces) == {0: "Ada"}
