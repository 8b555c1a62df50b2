import io
import json

from memexqa import Library
from tests.makers import photo


def test_a_downloaded_backup_restores_the_uploads_and_leaves_nothing_behind(owner, library, tmp_path):
    content = photo(tmp_path / "a.jpg").read_bytes()
    owner.post("/api/v1/uploads", data={"file": (io.BytesIO(content), "a.jpg")})
    library.correct(next(library.items()).id, description="The first")
    with owner.get("/api/v1/backup") as reply:
        (saved := tmp_path / "saved.zip").write_bytes(reply.data)
    owner.head("/api/v1/backup").close()
    assert reply.content_length == saved.stat().st_size
    assert not list(library.path.glob(".backup-*"))

    Library.restore(saved, tmp_path / "restored")
    with Library(tmp_path / "restored") as restored:
        (item,) = restored.items()
        assert (item.description, restored.original(item.id)[0].read_bytes()) == ("The first", content)


def test_the_export_has_a_line_for_each_record(owner, library, gate):
    library.correct(gate.id, description="Fushimi\nInari")
    reply = owner.get("/api/v1/export")
    records = [json.loads(line) for line in reply.text.splitlines()]
    assert len(records) == len(list(library.export())) >= 3
    assert "Fushimi\\nInari" in reply.text
    assert reply.headers["Content-Disposition"].startswith("attachment; filename=memexqa-export-")
