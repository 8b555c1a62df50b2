import io
import json
import sqlite3
from contextlib import closing
from datetime import date

import pytest
from PIL import Image

from memexqa.errors import BadInput, NotFound
from tests import makers

ADA, BEN, STRANGER = 30, 100, 310


def test_a_group_is_named_once_and_later_photos_follow(box):
    box.put("one", ADA)
    box.put("two", STRANGER, ADA)
    box.index()
    (group,) = box.people.list()
    assert (group.name, group.count) == (None, 2)
    portrait = Image.open(io.BytesIO(box.people.picture(group.cover)))
    assert portrait.size == (160, 160)
    assert portrait.getpixel((80, 80)) == pytest.approx((255, 128, 0), abs=12)

    assert box.people.name(group.id, " Ada ").count == 2
    box.put("three", ADA)
    assert box.index() == {"one": ["Ada"], "two": ["Ada"], "three": ["Ada"]}
    assert [person.name for person in box.people.list(least=1)] == ["Ada", None]
    assert [person.name for person in box.people.list(least=1, offset=1)] == [None]

    box.library.correct(box.item("three").id, hidden=True)
    assert box.people.person("ada").count == len(box.people.faces("ada")) == 2


def test_merging_renaming_and_restoring(box):
    box.put("child", ADA, people=["Addie"])
    box.put("no face", people=["Addie"])
    box.put("adult", BEN, people=["Ada"])
    box.put("masked", STRANGER)
    box.put("hatted", 200)
    box.index()
    box.library.remember("Addie", "sister")

    both = box.people.merge(box.face("masked"), box.face("hatted"))
    assert (both.name, both.count) == (None, 2)
    box.people.merge("Addie", both.id)
    merged = box.people.merge("Addie", "Ada")
    assert (merged.count, merged.spellings) == (5, ["Addie"])
    assert box.people.name("Ada", "ADA").name == "ADA"
    assert set(map(tuple, box.names().values())) == {("ADA",)}
    assert [fact.name for fact in box.library.facts()] == ["ADA"]

    box.people.restore("Addie")
    assert {photo for photo, names in box.names().items() if names == ["Addie"]} == {"child", "no face"}


def test_faces_that_are_split_off_stay_apart_and_draw_their_like(box):
    box.put("named", ADA, people=["Ada"])
    box.put("sister", ADA + 10)
    box.put("cousin", ADA - 6)
    assert box.index()["sister"] == ["Ada"]
    box.people.name_faces([box.face("sister")], "Bea")
    assert box.people.name_faces([box.face("cousin")], None).name is None
    box.put("sister again", ADA + 10)
    box.put("Ada again", ADA + 1)
    assert box.index() == {
        "named": ["Ada"],
        "Ada again": ["Ada"],
        "sister": ["Bea"],
        "sister again": ["Bea"],
        "cousin": [],
    }


def test_a_name_is_on_one_face_of_a_photo(box):
    box.put("pair", ADA, BEN)
    box.index()
    left, right = box.face("pair"), box.face("pair", 1)
    with pytest.raises(BadInput, match="only one of them can be Ada"):
        box.people.name_faces([left, right], "Ada")
    box.people.name_faces([left], "Ada")
    box.people.name_faces([right], "ada")
    assert [face.name for face in box.faces("pair")] == [None, "Ada"]


def test_no_one_is_recognised_before_their_birth(box):
    box.put("baby", ADA, people=["Ada"], taken="2020-01-05T10:00:00")
    box.put("her mother as a baby", ADA, taken="1990-03-01T10:00:00")
    box.index()
    mother = box.face("her mother as a baby")
    assert box.people.set_birth("Ada", date(2020, 1, 5)).count == 1
    with pytest.raises(BadInput, match="born on 2020-01-05"):
        box.people.name_faces([mother], "Ada")

    box.library.correct(box.item("her mother as a baby").id, taken_at="2020-02-01")
    assert box.item("her mother as a baby").people == ["Ada"]
    box.library.correct(box.item("her mother as a baby").id, taken_at=None)
    assert box.people.set_birth("Ada", None).count == 2

    box.people.set_birth("Ada", date(2020, 1, 5))
    box.people.name(mother, "Eve")
    assert box.names() == {"baby": ["Ada"], "her mother as a baby": ["Eve"]}


def test_names_survive_a_move_an_edit_and_another_model(box, monkeypatch):
    moved, edited = box.put("one", ADA, BEN), box.put("two", BEN, ADA, taken=makers.TAKEN)
    box.put("look-alike", ADA + 8)
    box.index()
    box.people.name(box.face("one"), "Ada")
    box.people.name_faces([box.face("look-alike")], None)

    moved.rename(box.folder / "moved.jpg")
    makers.photo(edited, picture=Image.open(edited).transpose(Image.Transpose.FLIP_LEFT_RIGHT), quality=95)
    expected = {"moved": ["Ada"], "two": ["Ada"], "look-alike": []}
    assert box.index() == expected
    assert [(face.name, face.source) for face in box.faces("two")] == [("Ada", "owner"), (None, None)]

    before = box.face("moved")
    monkeypatch.setenv("MEMEXQA_FACE_MODEL", "tests.face_stand_in:OtherPatches")
    assert box.index() == expected
    assert box.face("moved") != before
    assert [face.name for face in box.faces("two")] == ["Ada", None]
    assert {record["name"] for record in box.library.export() if record["type"] == "face"} == {"Ada", None}


@pytest.mark.sqlite
def test_erasing_leaves_no_trace_in_the_files_and_no_new_faces(box, tmp_path):
    box.put("named", ADA, people=["Ada"])
    box.put("pair", ADA, BEN)
    box.index()
    box.people.name(box.face("pair", 1), "Ben")
    with closing(sqlite3.connect(tmp_path / "library" / "catalog.sqlite")) as catalog:
        vectors = [blob for (blob,) in catalog.execute("SELECT vector FROM faces UNION SELECT total FROM face_groups")]

    def traces():
        stored = b"".join(path.read_bytes() for path in (tmp_path / "library").rglob("*") if path.is_file())
        return sum(vector[:32] in stored for vector in vectors)

    assert traces() == len(vectors) > 0
    box.people.erase()
    assert traces() == 0
    box.put("later", ADA)
    assert box.index() == {"named": ["Ada"], "pair": [], "later": []}

    box.people.switch(True)
    assert box.index() == {"named": ["Ada"], "pair": ["Ada"], "later": ["Ada"]}


def test_turning_faces_off_and_on_keeps_what_was_found_and_merged(box):
    box.put("one", ADA)
    box.put("two", BEN)
    box.index()
    one, two = box.face("one"), box.face("two")
    box.people.merge(one, two)
    box.people.switch(False)
    box.put("three", ADA)
    box.index()
    assert box.faces("three") == []
    box.people.switch(True)
    box.index()
    assert {one, two} <= {face.id for face in box.people.faces(one)}
    assert len(box.faces("three")) == 1


def test_mistakes_are_named_and_change_nothing(box):
    box.put("one", ADA)
    box.index()
    face = box.face("one")
    for error, attempt in [
        (NotFound, lambda: box.people.name("Nobody", "Ada")),
        (NotFound, lambda: box.people.name_faces([face, 10**30], "Ada")),
        (NotFound, lambda: box.people.restore("Ada")),
        (BadInput, lambda: box.people.name(face, " ")),
        (BadInput, lambda: box.people.name(face, "17")),
        (BadInput, lambda: box.people.name(face, "x" * 201)),
        (BadInput, lambda: box.people.set_birth(face, date(2000, 1, 1))),
        (BadInput, lambda: box.people.list(limit=-1)),
    ]:
        with pytest.raises(error):
            attempt()
    assert box.names() == {"one": []}


def test_the_commands_name_a_person_and_say_who_they_are(box, command):
    box.put("one", ADA)
    box.put("two", ADA)
    box.index()
    face = json.loads(command("people", "faces", "--in", box.folder / "one.jpg", "--json").stdout)
    command("people", "name", face["id"], "Tom")
    command("people", "born", "tom", "1990-04-12")
    assert "brother" in command("people", "relate", "Tom", "brother").stdout
    assert command("people", "list").stdout.split()[1:] == ["2", "items", "Tom,", "born", "1990-04-12"]
    assert command("people", "erase", stdin="n\n", check=False).returncode != 0
    assert box.item("two").people == ["Tom"]
