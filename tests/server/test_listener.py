import json
import signal
import socket
from contextlib import closing
from http.client import HTTPConnection

import pytest
from PIL import Image
from waitress.adjustments import Adjustments
from werkzeug.datastructures import FileStorage
from werkzeug.test import encode_multipart

from memexqa.errors import BadInput
from server import serve
from server.intake import DRAINED_BYTES, channel_class
from server.limits import JSON_BYTES, UPLOAD_BYTES
from tests.makers import photo


def post(running, route, body=None, headers=None):
    with closing(HTTPConnection("127.0.0.1", running.port, timeout=60)) as connection:
        connection.request("POST", f"/api/v1/{route}", body, headers or {})
        reply = connection.getresponse()
        return reply.status, json.load(reply)


def test_the_links_code_leads_to_a_large_upload(running, tmp_path):
    assert running.link.startswith(f"{running.origin}/#code=")
    _, paired = post(running, "pairings", json.dumps({"code": running.link.partition("=")[2], "name": "phone"}))
    path = photo(tmp_path / "large.tiff", picture=Image.new("RGB", (4000, 3000), "red"))
    with path.open("rb") as file:
        boundary, body = encode_multipart({"file": FileStorage(file, path.name)})
    assert len(body) > DRAINED_BYTES
    headers = {
        "Authorization": f"Bearer {paired['token']}",
        "Content-Type": f"multipart/form-data; boundary={boundary}",
    }
    status, item = post(running, "uploads", body, headers)
    assert (status, item["width"]) == (201, 4000)


def test_oversized_bodies_get_the_apis_own_errors(running, token):
    owner = {"Authorization": f"Bearer {token}"}
    megabytes = [b" " * 2**20] * 3
    assert post(running, "uploads", b"".join(megabytes))[0] == 401
    assert post(running, "ask", b"".join(megabytes), owner)[0] == 413
    assert post(running, "ask", iter([b'{"question": "red"}', *megabytes]), owner)[0] == 413  # chunked


def test_a_body_far_too_large_is_refused_before_it_is_sent(running, token):
    for headers in [
        {"Content-Length": DRAINED_BYTES},
        {"Content-Length": DRAINED_BYTES, "Expect": "100-continue"},
        {"Content-Length": UPLOAD_BYTES + 1, "Authorization": f"Bearer {token}"},
    ]:
        status, reply = post(running, "uploads", headers=headers)
        assert status == 413
        assert "too large" in reply["error"]


def test_a_strangers_upload_is_not_stored(library):
    parser = channel_class(library).parser_class(Adjustments())
    parser.received(b"POST /api/v1/uploads HTTP/1.1\r\nContent-Length: 2048000\r\n\r\n")
    for _ in range(2000):
        parser.received(bytes(1024))
    assert parser.completed
    assert len(parser.get_body_stream().read()) <= JSON_BYTES


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_serving_returns_when_told_to_stop(running, stop):
    running.process.send_signal(stop)
    assert running.process.wait(60) == 0


def test_a_busy_port_is_named(library):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(BadInput, match=f"port {port}: address already in use"):
            serve(library, "127.0.0.1", port, pytest.fail)


@pytest.mark.parametrize(
    ("host", "port", "cause"), [("not..a..host", 0, "not..a..host"), ("127.0.0.1", 70000, "70000")]
)
def test_an_impossible_address_is_named(library, host, port, cause):
    with pytest.raises(BadInput, match=cause):
        serve(library, host, port, pytest.fail)
