import re
import time
from datetime import timedelta
from types import SimpleNamespace

import pytest

from memexqa.catalog import access
from memexqa.library import Library
from server import create_app, limits
from server.auth import cookie_name

OPEN_ROUTES = {"/", "/sw.js", "/static/<path:filename>", "/vendor/<any(leaflet, swagger):vendor>/<path:name>"} | {
    f"/api/v1/{name}" for name in ("openapi.json", "docs", "pairings", "session", "certificate")
}
OWNERS_CALLS = [
    *("GET /directories", "POST /folders", "DELETE /folders"),
    *("GET /devices", "DELETE /devices/1", "POST /codes", "GET /network", "PUT /network"),
    *("PUT /recognition", "DELETE /recognition", "GET /folders", "GET /backup", "GET /export"),
]
OWN_PAGE = {"Origin": "http://localhost"}


def pair(client, code, route="pairings", **options):
    return client.post(f"/api/v1/{route}", json={"code": code, "name": "Ana's phone"}, **options)


@pytest.fixture
def signed_in(app, library):
    client = app.test_client()
    pair(client, library.access.new_code(), "session", headers=OWN_PAGE)
    return client


@pytest.mark.parametrize("authorization", ["", "Bearer wrong", "Bearer ", "Bearer é", "Bearer a=b", "Basic YTpi"])
def test_every_route_with_content_needs_a_token(app, stranger, authorization):
    closed = [rule for rule in app.url_map.iter_rules() if rule.rule not in OPEN_ROUTES]
    assert len(closed) >= 40
    for rule in closed:
        for method in rule.methods:
            path = re.sub("<.*?>", "1", rule.rule)
            reply = stranger.open(path, method=method, headers={"Authorization": authorization})
            assert (reply.status_code, reply.headers["WWW-Authenticate"]) == (401, "Bearer"), (method, path)


def test_a_revoked_token_stops_working(client, library, token):
    assert client.get("/api/v1/status").status_code == 200
    library.access.revoke("phone")
    assert client.get("/api/v1/status").status_code == 401


def test_a_code_pairs_one_device(stranger, library):
    code = library.access.new_code()
    reply = pair(stranger, code)
    assert reply.status_code == 201
    assert library.access.device(reply.json["token"]).name == "Ana's phone"
    assert pair(stranger, code).status_code == 404


@pytest.mark.parametrize("call", OWNERS_CALLS)
def test_only_the_owner_manages_folders_and_devices(app, client, owner, library, call):
    invited, by_token = app.test_client(), app.test_client()
    pair(invited, owner.post("/api/v1/codes").json["code"], "session", headers=OWN_PAGE)
    token = pair(by_token, library.access.new_code(owner=True)).json["token"]
    by_token.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {token}"
    method, path = call.split()
    for device in (client, invited, by_token):
        assert device.get("/api/v1/status").status_code == 200
        assert device.open(f"/api/v1{path}", method=method, headers=OWN_PAGE).status_code == 403
    assert owner.open(f"/api/v1{path}", method=method).status_code not in (401, 403)


def test_one_of_two_devices_of_a_name_is_revoked_by_its_id(client, owner, library):
    twin = library.access.new_token("phone")
    remaining = owner.delete(f"/api/v1/devices/{client.get('/api/v1/session').json['id']}").json["devices"]
    assert sorted((device["name"], device["owner"]) for device in remaining) == [("Laptop", True), ("phone", False)]
    assert client.get("/api/v1/status").status_code == 401
    assert library.access.device(twin)


def test_a_code_expires_and_no_secret_is_stored(stranger, library, token, monkeypatch):
    code = library.access.new_code()
    stored = b"".join(path.read_bytes() for path in library.path.glob("catalog*"))
    assert not any(secret.encode() in stored for secret in (token, code, code.replace("-", "")))
    later = access.utc_now() + timedelta(minutes=11)
    monkeypatch.setattr(access, "utc_now", lambda: later)
    assert pair(stranger, code).status_code == 404


def test_guessing_codes_is_stopped_for_a_minute(stranger, library, monkeypatch):
    for _ in range(limits.WRONG_CODES_PER_MINUTE):
        assert pair(stranger, "WRONG").status_code == 404
    code = library.access.new_code()
    for route in ("pairings", "session"):
        refused = pair(stranger, code, route)
        assert refused.status_code == 429
        assert 0 < int(refused.headers["Retry-After"]) <= 61

    monkeypatch.setattr(limits, "time", SimpleNamespace(monotonic=lambda: time.monotonic() + 61))
    assert pair(stranger, code).status_code == 201


def test_the_cookie_lasts_and_is_kept_from_scripts_and_other_sites(signed_in, library):
    cookie = signed_in.get_cookie(cookie_name(library))
    assert cookie.http_only
    assert cookie.same_site == "Strict"
    assert cookie.max_age > 300 * 24 * 3600
    assert signed_in.get("/api/v1/status").status_code == 200


def test_two_libraries_use_different_cookies(library, tmp_path):
    assert cookie_name(library) != cookie_name(Library(tmp_path / "second"))


def test_signing_out_revokes_the_cookies_token(signed_in, library):
    token = signed_in.get_cookie(cookie_name(library)).value
    signed_in.delete("/api/v1/session", headers=OWN_PAGE)
    assert library.access.device(token) is None
    assert signed_in.get("/api/v1/session").json == {"device": None, "id": None, "owner": False}


@pytest.mark.parametrize(
    ("origin", "status"),
    [("http://localhost", 200), (None, 403), ("null", 403), ("http://localhost:81", 403), ("http://a.example", 403)],
)
def test_a_write_by_cookie_must_come_from_the_page(signed_in, origin, status):
    reply = signed_in.put("/api/v1/homes", json={"city": "Lisbon"}, headers={"Origin": origin} if origin else {})
    assert reply.status_code == status


def test_another_site_cannot_try_codes(stranger, library):
    assert pair(stranger, library.access.new_code(), headers={"Origin": "http://a.example"}).status_code == 403


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:8000", 200),
        ("127.0.0.1", 200),
        ("[::1]:8000", 200),
        ("Photos.example", 200),
        ("rebound.example", 400),
        ("127.0.0.1.rebound.example", 400),
    ],
)
def test_only_known_host_names_are_answered(library, host, status):
    client = create_app(library, host_names=["photos.example"]).test_client()
    assert client.get("/api/v1/session", headers={"Host": host}).status_code == status


@pytest.mark.parametrize("path", ["/", "/vendor/leaflet/leaflet.css", "/api/v1/status", "/nowhere"])
def test_every_reply_carries_the_security_headers(stranger, path):
    with stranger.get(path) as reply:
        assert "default-src 'none'" in reply.headers["Content-Security-Policy"]
        assert reply.headers["X-Content-Type-Options"] == "nosniff"
        assert reply.headers["Cross-Origin-Resource-Policy"] == "same-origin"
