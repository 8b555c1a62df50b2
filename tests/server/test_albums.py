import shutil

from tests.makers import photo


def in_album(library, name):
    return {item.id for item in library.search(f'album:"{name}"').results}


def test_a_saved_album_is_found_by_name_until_it_is_deleted(client, library, gate):
    others = [item.id for item in library.items() if item.id != gate.id]
    album = client.post("/api/v1/albums", json={"name": "Wedding shortlist", "items": [gate.id]}).json
    assert (album["count"], album["cover"], album["first"]) == (1, gate.id, "2023-10-06")
    assert [item.id for item in library.search("wedding shortlist").results] == [gate.id]

    address = f"/api/v1/albums/{album['id']}"
    client.patch(address, json={"add": others})
    assert client.patch(address, json={"name": "Prints", "remove": others[:1]}).json["count"] == 2
    assert in_album(library, "Prints") == {gate.id, others[1]}
    assert client.get("/api/v1/timeline/months?album=Wedding shortlist").json["total"] == 0

    assert client.delete(address).json == {"albums": []}
    assert [item.albums for item in library.items()] == [[], [], []]
    assert client.delete(address).status_code == 404


def test_a_refused_album_leaves_nothing_behind(client, gate):
    client.post("/api/v1/albums", json={"name": "Prints"})
    assert client.post("/api/v1/albums", json={"name": " PRINTS"}).status_code == 400
    assert client.post("/api/v1/albums", json={"name": "Other", "items": [gate.id, "nothing"]}).status_code == 404
    assert [(album["name"], album["count"]) for album in client.get("/api/v1/albums").json["albums"]] == [("Prints", 0)]


def test_an_album_outlasts_a_move_and_is_exported(library, photos, tmp_path):
    path = photo(photos / "a.jpg")
    library.add(photos)
    item = library.item_at(path).id
    album = library.albums.create("Prints", [item])
    library.remove(photos)
    library.add(shutil.move(photos, tmp_path / "moved"))
    assert library.albums.all() == [album]
    assert {"type": "album", "id": album.id, "name": "Prints", "items": [item]} in library.export()
