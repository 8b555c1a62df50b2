import hashlib
import os
from pathlib import Path

import pytest

from memexqa import Library
from server import create_app
from tests.makers import photo


@pytest.fixture
def content(tmp_path):
    return photo(tmp_path / "new.jpg").read_bytes()


def checksum(content):
    return hashlib.sha256(content).hexdigest()


def begin(client, content, name="IMG_7.jpg"):
    return client.post("/api/v1/transfers", json={"name": name, "size": len(content), "checksum": checksum(content)})


def send(client, content, start, end=None, instead=None):
    return client.put(f"/api/v1/transfers/{checksum(content)}?offset={start}", data=instead or content[start:end])


def missing(client, *checksums):
    return client.post("/api/v1/checksums", json={"checksums": checksums}).json["missing"]


def test_an_upload_resumes_after_a_restart_and_is_in_a_backup(client, library, content, tmp_path):
    assert begin(client, content).json["offset"] == 0
    assert send(client, content, 0, 1000).json == {
        "id": checksum(content),
        "size": len(content),
        "offset": 1000,
        "item": None,
    }
    assert missing(client, checksum(content)) == [checksum(content)]

    with Library(library.path) as restarted:
        later = create_app(restarted).test_client()
        later.environ_base = client.environ_base
        assert begin(later, content).json["offset"] == 1000
        item = send(later, content, 1000).json["item"]
    assert (Path(item["path"]).name, Path(item["path"]).read_bytes()) == ("IMG_7.jpg", content)
    assert missing(client, checksum(content).upper()) == []
    assert begin(client, content).json["item"] == item

    library.backup(tmp_path / "backup.zip")
    Library.restore(tmp_path / "backup.zip", tmp_path / "restored")
    with Library(tmp_path / "restored") as restored:
        assert restored.original(item["id"])[0].read_bytes() == content


def test_a_part_is_synced_before_it_is_acknowledged(client, content, monkeypatch):
    begin(client, content)
    synced = []
    monkeypatch.setattr(os, "fsync", lambda descriptor: synced.append(os.fstat(descriptor).st_size))
    send(client, content, 0, 1000)
    assert synced == [1000]


def test_a_part_that_does_not_fit_changes_nothing(client, content):
    begin(client, content)
    send(client, content, 0, 1000)
    assert [send(client, content, start, start + 10).status_code for start in (0, 2000)] == [409, 409]
    assert send(client, content, 1000, instead=content).status_code == 400
    assert begin(client, content).json["offset"] == 1000


def test_bytes_that_changed_on_the_way_are_not_kept(client, library, content):
    begin(client, content)
    assert "checksum" in send(client, content, 0, instead=content[:-1] + b"?").json["error"]
    assert list((library.path / "uploads").iterdir()) == []
    assert begin(client, content).json["offset"] == 0


def test_a_cancelled_upload_is_gone(client, library, content):
    assert begin(client, content, "notes.txt").status_code == 400
    begin(client, content)
    assert client.delete(f"/api/v1/transfers/{checksum(content)}").status_code == 200
    assert send(client, content, 0).status_code == 404
    assert list((library.path / "uploads").iterdir()) == []


def test_a_file_that_is_out_of_reach_counts_as_missing(client, gate):
    held = checksum(Path(gate.path).read_bytes())
    assert missing(client, held) == []
    os.remove(gate.path)
    assert missing(client, held) == [held]
