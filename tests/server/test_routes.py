import io
import os
import shutil
import sys
import zipfile
from pathlib import Path
from urllib.parse import quote

import pytest
from PIL import Image

from tests.makers import photo, raw


def found(client, query):
    return [item["id"] for item in client.get("/api/v1/search", query_string={"q": query}).json["results"]]


def test_a_question_gets_a_typed_value_and_evidence(client, gate):
    answer = client.post("/api/v1/ask", json={"question": "When did I last see red?"}).json
    assert (answer["kind"], answer["value"]) == ("when", "2023-10-06")
    assert answer["evidence"][0]["id"] == gate.id
    assert answer["evidence"][0]["place"]["city"] == "Kyoto"


def test_a_conversation_is_started_and_can_be_continued(client, gate):
    first = client.post("/api/v1/ask", json={"question": "red"}).json["conversation"]
    assert first
    assert client.post("/api/v1/ask", json={"question": "blue", "conversation": first}).json["conversation"] == first
    assert client.post("/api/v1/ask", json={"question": "blue"}).json["conversation"] != first


def test_search_honours_its_limit_and_cutoff(client, gate):
    reply = client.get("/api/v1/search?q=red&limit=1").json
    assert (reply["total"], len(reply["results"])) == (2, 1)
    assert client.get("/api/v1/search?q=red&cutoff=false").json["total"] == 3


@pytest.mark.parametrize(
    ("form", "width"), [("thumbnail", 400), ("thumbnail?size=200", 200), ("thumbnail?size=800", 800), ("preview", 1600)]
)
def test_pictures_are_cached_privately(client, gate, form, width):
    address = f"/api/v1/items/{gate.id}/{form}"
    reply = client.get(address)
    assert Image.open(io.BytesIO(reply.data)).width == width
    assert reply.cache_control.private
    assert client.get(address, headers={"If-None-Match": reply.headers["ETag"]}).status_code == 304


def test_the_original_comes_whole_or_by_range(client, gate):
    address, content = f"/api/v1/items/{gate.id}/original", Path(gate.path).read_bytes()
    with client.get(address) as whole:
        assert (whole.data, whole.mimetype) == (content, "image/jpeg")
        assert whole.cache_control.private
    with client.get(address, headers={"Range": "bytes=10-19"}) as part:
        assert (part.status_code, part.data) == (206, content[10:20])
    assert client.get(address, headers={"Range": f"bytes={len(content)}-"}).status_code == 416


def test_an_original_that_is_away_is_a_503(client, gate, photos):
    photos.rename(photos.with_name("unplugged"))
    assert client.get(f"/api/v1/items/{gate.id}/original").status_code == 503
    assert client.get(f"/api/v1/items/{gate.id}/thumbnail").status_code == 200


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_any_file_name_survives_json_and_headers(client, library, photos):
    path = photo(photos / os.fsdecode(b'caf\xe9 "1"\r\nX-Extra: 1.jpg'))
    library.add(photos)
    address = f"/api/v1/items/{found(client, 'photos')[0]}"
    assert client.get(address).json["path"] == str(path)
    with client.get(f"{address}/original") as reply:
        assert reply.data == path.read_bytes()
        assert reply.headers["Content-Disposition"] == r'attachment; filename="caf_ \"1\"__X-Extra: 1.jpg"'


def test_an_upload_is_searchable_at_once_and_stored_once(client, tmp_path):
    content = photo(tmp_path / "new.jpg", picture=Image.new("RGB", (64, 48), "red")).read_bytes()
    first, again = (client.post("/api/v1/uploads", data={"file": (io.BytesIO(content), "new.jpg")}) for _ in range(2))
    assert (first.status_code, again.status_code) == (201, 200)
    assert found(client, "red") == [first.json["id"]] == [again.json["id"]]


def test_an_upload_that_is_no_photo_is_refused(client):
    assert client.post("/api/v1/uploads", data={"file": (io.BytesIO(b"words"), "a.jpg")}).status_code == 400
    assert client.get("/api/v1/status").json["items"] == 0


def test_null_withdraws_one_correction_and_leaves_the_rest(client, gate):
    address = f"/api/v1/items/{gate.id}"
    assert client.patch(address, json={"place": "Porto", "description": "A gate"}).json["place"]["city"] == "Porto"
    item = client.patch(address, json={"place": None}).json
    assert (item["place"]["city"], item["description"]) == ("Kyoto", "A gate")


def test_a_hidden_item_leaves_results_and_the_feed(client, gate):
    cursor = client.get("/api/v1/changes").json["cursor"]
    client.patch(f"/api/v1/items/{gate.id}", json={"hidden": True})
    assert gate.id not in found(client, "red")
    assert [item["id"] for item in client.get("/api/v1/hidden").json["items"]] == [gate.id]
    assert client.get(f"/api/v1/changes?since={cursor}").json["changes"] == [{"id": gate.id, "item": None}]


def test_a_home_can_be_set_and_withdrawn(client):
    homes = client.put("/api/v1/homes", json={"city": "Lisbon", "since": "2020-02-01"}).json
    assert homes == {"homes": [{"city": "Lisbon", "country": "Portugal", "since": "2020-02-01", "inferred": False}]}
    assert client.get("/api/v1/homes").json == homes
    assert client.put("/api/v1/homes", json={"city": None, "since": "2020-02-01"}).json == {"homes": []}


def test_json_carries_a_tag_that_changes_with_it(client, gate):
    address = f"/api/v1/items/{gate.id}"
    reply = client.get(address)
    known = {"If-None-Match": reply.headers["ETag"]}
    assert reply.cache_control.no_store
    assert client.get(address, headers=known).status_code == 304
    client.patch(address, json={"description": "<b>A gate</b>"})
    assert client.get(address, headers=known).json["description"] == "<b>A gate</b>"


def test_many_items_are_corrected_together_or_not_at_all(client, gate):
    reds = found(client, "red")
    assert client.patch("/api/v1/items", json={"items": [*reds, "nothing"], "hidden": True}).status_code == 404
    assert found(client, "red") == reds
    assert client.patch("/api/v1/items", json={"items": reds, "place": "Porto"}).json == {"count": 2}
    assert sorted(found(client, "in Porto")) == sorted(reds)


def test_a_selection_downloads_as_a_zip_that_keeps_each_shots_files_together(client, library, photos):
    shots = [
        photo(photos / folder / "IMG_1.jpg", taken=f"2020-01-0{day}T10:00:00") for day, folder in enumerate("ab", 1)
    ]
    negative = raw(photos / "b" / "IMG_1.dng", taken="2020-01-02T10:00:00")
    os.utime(shots[0], (0, 0))  # before the first date that a ZIP can hold
    shutil.copy(shots[0], photos / "copy.jpg")
    library.add(photos)
    ids = [library.item_at(path).id for path in shots]
    download = client.post("/api/v1/downloads", json={"items": ids + ids}).json
    reply = client.get(download["url"])
    assert (download["files"], download["bytes"]) == (3, len(reply.data))
    with zipfile.ZipFile(io.BytesIO(reply.data)) as archive:
        held = {archive.read(name): Path(name) for name in archive.namelist()}
    first, second, third = (held[path.read_bytes()].stem for path in (*shots, negative))
    assert first != second == third

    photos.rename(photos.with_name("unplugged"))
    assert client.post("/api/v1/downloads", json={"items": ids}).status_code == 503


def test_the_owner_chooses_adds_and_removes_a_folder(owner, library, photos):
    inner = photos / ("trip" if sys.platform != "linux" else os.fsdecode(b"caf\xe9"))
    photo(inner / "a.jpg")
    (inner / "broken.jpg").write_text("no picture")
    (photos / ".hidden").mkdir()
    listed = owner.get("/api/v1/directories", query_string={"path": str(photos)}).json
    assert (listed["directories"], listed["added"]) == ([{"name": inner.name, "path": str(inner)}], False)
    assert owner.post("/api/v1/folders", json={"path": "photos"}).status_code == 400

    assert owner.post("/api/v1/folders", json={"path": str(inner)}).json["folders"][0]["path"] == str(inner)
    before = owner.get("/api/v1/progress").json
    library.add()
    after, path = owner.get("/api/v1/progress").json, quote(os.fsencode(inner))
    assert (before["items"], after["items"], after["skipped"]) == (0, 1, 1)
    assert after["version"] != before["version"]
    assert owner.get("/api/v1/skipped").json["skipped"][0]["path"] == str(inner / "broken.jpg")
    assert owner.get(f"/api/v1/directories?path={path}").json["media"] == 2
    assert owner.delete(f"/api/v1/folders?path={path}").json["folders"] == []
    assert (inner / "a.jpg").exists()
