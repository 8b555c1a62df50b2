"""The routes that only pass a feature of the library through."""

import json
import threading

from memexqa.errors import Unavailable
from tests.album import LISBON, shot


def test_search_pages_sorts_and_finds_the_like(client, gate):
    first = client.get("/api/v1/search?q=red&order=date&limit=1&why=true").json
    second = client.get(f"/api/v1/search?q=red&order=date&limit=1&cursor={first['next']}").json
    assert [page["results"][0]["taken_at"][:4] for page in (first, second)] == ["2023", "2019"]
    assert (second["next"], bool(first["results"][0]["why"])) == (None, True)
    alike = client.get(f"/api/v1/search?like={gate.id}").json["results"]
    assert second["results"][0]["id"] in [result["id"] for result in alike]


def test_clicks_reach_the_log_until_it_is_cleared_or_off(client, gate):
    def logged():
        searches = client.get("/api/v1/searches").json["searches"]
        return [(search["query"], search["clicks"]) for search in searches]

    client.delete("/api/v1/searches")
    client.get("/api/v1/search?q=blue&log=false")
    client.get("/api/v1/search?q=red")
    client.post("/api/v1/clicks", json={"query": "red", "item": gate.id, "rank": 2})
    assert logged() == [("red", [{"item": gate.id, "rank": 2}])]
    client.delete("/api/v1/searches")
    assert client.patch("/api/v1/searches", json={"enabled": False}).json["enabled"] is False
    client.get("/api/v1/search?q=red")
    assert logged() == []


def test_a_chip_is_edited_and_the_conversation_is_kept(client, gate):
    answer = client.post("/api/v1/ask", json={"question": "How many photos did I take in Kyoto?"}).json
    plan = [{"text": "in Lisbon"} if chip["kind"] == "place" else chip["part"] for chip in answer["chips"]]
    edited = {"question": "And Lisbon", "plan": plan, "conversation": answer["conversation"]}
    assert (answer["value"], client.post("/api/v1/ask", json=edited).json["value"]) == (2, 1)

    address = f"/api/v1/conversations/{answer['conversation']}"
    assert [turn["value"] for turn in client.get(address).json["answers"]] == [2, 1]
    assert [listed["turns"] for listed in client.get("/api/v1/conversations").json["conversations"]] == [2]
    client.delete(address)
    assert client.get(address).status_code == 404


def test_a_slow_answers_evidence_arrives_before_it(client, library, gate, monkeypatch):
    seen = threading.Event()

    def slow(question, on_evidence, **options):
        on_evidence([gate])
        assert seen.wait(60)
        raise Unavailable("The reader cannot load.")

    quick = client.post("/api/v1/ask/stream", json={"question": "When did I last see red?"})
    assert json.loads(quick.data)["answer"]["value"] == "2023-10-06"
    assert client.post("/api/v1/ask/stream", json={"question": " "}).status_code == 400

    monkeypatch.setattr(library, "ask", slow)
    with client.post("/api/v1/ask/stream", json={"question": "What colour was the gate?"}) as reply:
        lines = map(json.loads, reply.response)
        assert next(lines)["evidence"][0]["id"] == gate.id
        seen.set()
        assert list(lines) == [{"error": "The reader cannot load."}]


def test_a_fact_is_remembered_and_forgotten(client):
    fact = client.post("/api/v1/facts", json={"name": "Tom", "relation": "brother"}).json
    assert client.get("/api/v1/facts").json == {"facts": [fact]}
    assert client.post("/api/v1/facts", json={"name": "Tom"}).status_code == 400
    assert client.delete(f"/api/v1/facts/{fact['id']}").json == {"facts": []}


def test_a_person_from_the_files_is_renamed_and_restored(client, library, photos):
    shot(photos, at=LISBON, people=["Ivo/Ivan 2"])
    library.add(photos, quick=True)
    person = client.patch("/api/v1/people/name:Ivo%2FIvan%202", json={"name": "Ivo", "born": "2015-03-01"}).json
    assert (person["name"], person["born"], person["count"]) == ("Ivo", "2015-03-01", 1)
    assert client.get("/api/v1/people").json == {"people": [person], "next": None}
    assert client.get("/api/v1/people/name:Ivo/faces").json == {"faces": [], "next": None}
    assert client.get("/api/v1/timeline/months?person=Ivo").json["total"] == 1
    assert client.post("/api/v1/spellings", json={"spelling": "Ivo/Ivan 2"}).json["name"] == "Ivo/Ivan 2"
