import pytest

from tests.face_stand_in import box_at
from tests.makers import xmp

ADA, BEN, CLEO, DEV, STRANGER = 30, 100, 170, 240, 310


def regions(**positions):
    listed = ""
    for name, position in positions.items():
        left, top, right, bottom = box_at(position)
        listed += f'<rdf:li R:PersonDisplayName="{name}" R:Rectangle="{left}, {top}, {right - left}, {bottom - top}"/>'
    base = "http://ns.microsoft.com/photo/1.2/"
    return xmp(
        f'<MP:RegionInfo rdf:parseType="Resource"><I:Regions><rdf:Bag>{listed}</rdf:Bag></I:Regions></MP:RegionInfo>',
        namespaces={"MP": base, "I": f"{base}t/RegionInfo#", "R": f"{base}t/Region#"},
    )


def test_a_name_in_one_file_reaches_search_and_answers_and_leaves_with_it(box):
    named = box.put("named", ADA, people=["Ada"])
    box.put("party", STRANGER, ADA + 6, taken="2023-08-09T12:00:00")
    box.put("street", STRANGER)
    assert box.index() == {"named": ["Ada"], "party": ["Ada"], "street": []}
    assert [(face.name, face.source) for face in box.faces("party")] == [(None, None), ("Ada", "recognised")]
    assert box.library.search("Ada").total == 2
    assert str(box.library.ask("When did I last see Ada?").value) == "2023-08-09"

    named.unlink()
    assert box.index() == {"party": [], "street": []}


def test_two_names_and_two_faces_wait_until_another_photo_settles_them(box):
    box.put("both", ADA, BEN, people=["Ben", "Ada"])
    box.put("both again", BEN, ADA, people=["Ben", "Ada"])
    box.put("her", ADA)
    box.put("him", BEN)
    names = box.index()
    assert names["her"] == names["him"] == []

    box.put("with Cleo", CLEO, ADA, people=["Ada", "Cleo"])
    box.put("Cleo", CLEO)
    names = box.index()
    assert [names[photo] for photo in ("her", "him", "Cleo")] == [["Ada"], ["Ben"], ["Cleo"]]


def test_someone_who_is_always_beside_the_named_one_gets_no_name(box):
    box.put("one", ADA, STRANGER, people=["Ada"])
    box.put("two", STRANGER, ADA, people=["Ada"])
    box.put("alone", STRANGER)
    assert box.index()["alone"] == []


def test_regions_say_which_face_is_whose(box):
    box.put("drawn", ADA, STRANGER, BEN, xmp=regions(Ben=2, Ada=0))
    box.put("others", BEN, STRANGER)
    assert box.index()["others"] == ["Ben"]

    box.people.name_faces([box.face("drawn", 2)], "Dev")
    assert box.item("drawn").people == ["Ada", "Dev"]


@pytest.mark.both_databases
def test_a_name_whose_bearer_has_turned_away_does_not_go_to_the_face_beside(box):
    box.put("turned away", STRANGER, people=["Ada"])
    box.put("alone", STRANGER)
    box.index()
    box.put("one", ADA, people=["Ada"])
    box.put("two", ADA, people=["ada"])
    box.put("together", ADA, STRANGER)
    names = box.index()
    assert names["alone"] == []
    assert [face.name and face.name.title() for face in box.faces("together")] == ["Ada", None]


def test_of_two_look_alikes_in_a_photo_the_likelier_has_the_name(box):
    box.put("named", ADA, people=["Ada"])
    box.index()
    box.put("sisters", ADA + 10, ADA)
    box.index()
    assert [face.name for face in box.faces("sisters")] == [None, "Ada"]


def test_groups_that_grow_alike_become_one(box):
    box.put("young", ADA - 9, people=["Ada"])
    box.put("old", ADA + 9)
    assert box.index()["old"] == []
    for number in range(3):
        box.put(f"between {number}", ADA)
    assert set(map(tuple, box.index().values())) == {("Ada",)}
