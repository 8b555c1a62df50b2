import pytest


@pytest.fixture
def phone(app, library):
    client = app.test_client()
    token = library.access.redeem(library.access.new_code(), "Guest")
    client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {token}"
    return client


def test_a_paired_phone_can_neither_list_nor_fetch_what_it_saw_before_it_was_hidden(app, phone, library, gate):
    download = phone.post("/api/v1/downloads", json={"items": [gate.id]}).json["url"]
    assert phone.patch(f"/api/v1/items/{gate.id}", json={"hidden": True}).status_code == 200

    by_id = [rule.rule.replace("<item_id>", gate.id) for rule in app.url_map.iter_rules() if "<item_id>" in rule.rule]
    assert len(by_id) > 5
    for address in (*by_id, download, f"/api/v1/search?like={gate.id}"):
        assert phone.get(address).status_code == 404, address
    for listing in ("hidden", "timeline?hidden=true", "timeline/months?hidden=true", "map?hidden=true"):
        assert phone.get(f"/api/v1/{listing}").status_code == 403, listing
    for method, address, body in (
        ("PATCH", f"items/{gate.id}", {"hidden": False}),
        ("PATCH", "items", {"items": [gate.id], "hidden": False}),
        ("POST", "downloads", {"items": [gate.id]}),
        ("POST", "lessons", {"name": "gate", "items": [gate.id]}),
    ):
        assert phone.open(f"/api/v1/{address}", method=method, json=body).status_code == 404, address
    assert library.item(gate.id).hidden


def test_a_face_is_hidden_with_its_photo(phone, library, gate, monkeypatch):
    monkeypatch.setattr(library.people, "item_of", lambda _: gate.id)
    monkeypatch.setattr(library.people, "picture", lambda _: b"a face")
    assert phone.get("/api/v1/faces/1/picture").status_code == 200
    library.correct(gate.id, hidden=True)
    assert phone.get("/api/v1/faces/1/picture").status_code == 404


def test_the_owners_browser_and_scripts_see_hidden_items(owner, client, library, gate):
    library.correct(gate.id, hidden=True)
    for caller in (owner, client):
        assert [item["id"] for item in caller.get("/api/v1/hidden").json["items"]] == [gate.id]
        assert caller.get(f"/api/v1/items/{gate.id}/thumbnail").status_code == 200
