import pytest

from memexqa.errors import Unavailable
from server.limits import JSON_BYTES


@pytest.mark.parametrize(
    ("line", "body", "status", "cause"),
    [
        ("POST /ask", "{", 400, "not valid JSON"),
        ("POST /ask", b'{"question": "\xff"}', 400, "not valid JSON"),
        ("POST /ask", "[" * 50_000, 400, "nested too deeply"),
        ("POST /ask", "[]", 400, "JSON object"),
        ("POST /ask", "{}", 400, "question"),
        ("POST /ask", '{"question": 7}', 400, "question"),
        ("POST /ask", '{"question": "\\udce9"}', 400, "question"),
        ("POST /ask", '{"question": "red", "\\udce9": 1}', 400, ""),
        ("POST /ask", '{"question": "' + "a" * 2001 + '"}', 400, "characters"),
        ("POST /ask", '{"question": "red", "conversation": "gone"}', 404, "conversation"),
        ("POST /ask", " " * (JSON_BYTES + 1), 413, "1 MiB"),
        ("GET /search", "", 400, "query is empty"),
        ("GET /search?q=red&limit=0", "", 400, "limit"),
        ("GET /search?q=red&limit=many", "", 400, "limit"),
        (f"GET /changes?since={2**63}", "", 400, "since"),
        ("PATCH /items/1", '{"plcae": "Kyoto"}', 400, "plcae"),
        ("PUT /homes", '{"city": "Lisbon", "since": "May"}', 400, "since"),
        ("PUT /homes", "{}", 400, "city"),
        ("POST /uploads", "", 400, "'file'"),
        ("GET /timeline?month=2024-13", "", 400, "month"),
        ("GET /timeline?cursor=x_1", "", 400, "cursor"),
        ("GET /timeline?trip=Kyoto", "", 400, "trip"),
        ("GET /map?box=1,2,3", "", 400, "south,west,north,east"),
        ("GET /items/1/thumbnail?size=401", "", 400, "size"),
        ("POST /checksums", '{"checksums": ["d41d8cd9"]}', 400, "checksums.0"),
        ("PUT /transfers/..?offset=0", "", 404, "upload"),
        ("GET /downloads/old", "", 404, "expired"),
        ("GET /map/outlines/1/2/0", "", 404, "tile"),
        ("GET /items/nothing", "", 404, ""),
        ("GET /items/%00%ff/thumbnail", "", 404, ""),
        ("GET /items/..%2F..%2Fcatalog/original", "", 404, ""),
        ("DELETE /status", "", 405, "method"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_a_bad_request_gets_one_line_that_names_the_cause(client, line, body, status, cause):
    method, path = line.split()
    reply = client.open(f"/api/v1{path}", method=method, data=body, content_type="application/json")
    assert reply.status_code == status
    assert list(reply.json) == ["error"]
    assert cause in reply.json["error"]


def fail_asking(library, monkeypatch, kind):
    def ask(question, **options):
        raise kind(f"Cannot answer {question}")

    monkeypatch.setattr(library, "ask", ask)


def test_a_missing_model_is_a_503_with_its_message(client, library, monkeypatch):
    fail_asking(library, monkeypatch, Unavailable)
    reply = client.post("/api/v1/ask", json={"question": "red"})
    assert (reply.status_code, reply.json) == (503, {"error": "Cannot answer red"})


def test_a_fault_is_logged_without_the_question_or_token(client, library, token, monkeypatch, caplog):
    fail_asking(library, monkeypatch, RuntimeError)
    reply = client.post("/api/v1/ask", json={"question": "my secret"})
    assert reply.status_code == 500
    assert "RuntimeError" in caplog.text
    assert "my secret" not in caplog.text + reply.text
    assert token not in caplog.text
