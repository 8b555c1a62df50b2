import io
import shutil
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from memexqa import Library
from memexqa.errors import BadInput, Unavailable
from memexqa.indexing import indexer
from tests.makers import photo
from tests.memexqa.indexing.scenes import contents, found, ids, plain, shots

pytestmark = pytest.mark.both_databases


def upload(library, path):
    return library.upload(path.name, io.BytesIO(path.read_bytes()))[0]


def test_a_backup_made_while_indexing_restores_and_carries_on(library, photos, tmp_path, monkeypatch):
    monkeypatch.setattr(indexer, "HASHED_AT_ONCE", 4)
    monkeypatch.setattr("memexqa.indexing.reading.IN_FLIGHT", 4)
    shots(photos, 12)
    backup = tmp_path / "backup.zip"

    def back_up_midway(left):
        if 0 < left < 12 and not backup.exists():
            with library._core.database.writing() as connection:  # another writer is in the middle of a transaction
                connection.exec_driver_sql("DELETE FROM listings")
                library.backup(backup)
                connection.rollback()

    library.add(photos, progress=back_up_midway)
    assert Library.restore(backup, tmp_path / "restored") is None

    with Library(tmp_path / "restored") as restored:
        early = ids(restored)
        assert 0 < len(early) == 12 - restored.status().pending < 12
        restored.add(photos)
        assert early.items() <= ids(restored).items()
        assert contents(restored) == contents(library)


def test_restore_sets_the_library_aside_and_brings_back_all_that_the_owner_gave(library, photos, tmp_path, command):
    sent = library.correct(upload(library, photo(tmp_path / "red.jpg", picture=plain("red"))).id, description="mine")
    homes, token = library.set_home("Leeds"), library.access.new_token("phone")
    command("backup", backup := tmp_path / "backup.zip")
    later = upload(library, photo(tmp_path / "blue.jpg", picture=plain("blue")))
    with pytest.raises(BadInput, match="exists already"):
        library.backup(backup)
    with pytest.raises(Unavailable, match="in use"):
        Library.restore(backup, library.path)
    library.close()

    command("restore", backup)

    assert backup.stat().st_mode & 0o077 == 0
    with Library(library.path) as restored:
        assert (list(restored.items()), restored.homes(), restored.access.device(token).name) == (
            [sent],
            homes,
            "phone",
        )
        assert (found(restored, "red"), found(restored, "blue")) == (["red.jpg"], [])
        assert restored.thumbnail(sent.id)
    (aside,) = library.path.glob("before-restore-*")
    with Library(aside) as former:
        assert former.original(later.id)[0].read_bytes() == (tmp_path / "blue.jpg").read_bytes()


def test_uploads_follow_a_library_that_is_restored_elsewhere_or_moved(library, tmp_path):
    sent = upload(library, path := photo(tmp_path / "a.jpg"))
    library.backup(tmp_path / "backup.zip")
    library.close()
    Library.restore(tmp_path / "backup.zip", tmp_path / "restored")
    shutil.move(library.path, tmp_path / "moved")

    for folder in (tmp_path / "restored", tmp_path / "moved"):
        with Library(folder) as opened:
            original = opened.original(sent.id)[0]
            assert original.is_relative_to(folder)
            assert original.read_bytes() == path.read_bytes()
            opened.add(folder / "uploads")
            assert ids(opened) == {original: sent.id}
            assert [(Path(known.path), known.online) for known in opened.status().folders] == [
                (folder / "uploads", True)
            ]


def test_a_bad_backup_is_refused_and_the_library_is_untouched(library, tmp_path):
    library.set_home("Leeds")
    library.backup(good := tmp_path / "good.zip")
    library.close()
    with zipfile.ZipFile(good) as archive:
        catalog = archive.read("catalog.sqlite")
    with closing(sqlite3.connect(other := tmp_path / "other.sqlite")) as connection:
        connection.execute("CREATE TABLE other (x)")

    def zipped(name, data):
        with zipfile.ZipFile(out := io.BytesIO(), "w") as archive:
            archive.writestr(name, data)
        return out.getvalue()

    whole = good.read_bytes()
    bad = [b"", b"words", whole[:-100], whole[:5000] + b"rot" + whole[5003:], zipped("a.jpg", b"")]
    catalogs = (b"", b"words" * 100, other.read_bytes(), catalog[:8192], catalog[:4096] + b"\1" * (len(catalog) - 4096))
    before = sorted(library.path.iterdir())
    for data in bad + [zipped("catalog.sqlite", data) for data in catalogs]:
        (tmp_path / "bad.zip").write_bytes(data)
        with pytest.raises(BadInput, match="not a MemexQA backup"):
            Library.restore(tmp_path / "bad.zip", library.path)
    for source in (tmp_path / "missing.zip", tmp_path):
        with pytest.raises(BadInput, match="Cannot read"):
            Library.restore(source, library.path)

    assert sorted(library.path.iterdir()) == before
    assert [home.city for home in library.homes()] == ["Leeds"]


@pytest.mark.sqlite
def test_a_damaged_catalog_says_so_and_a_restore_mends_it(library, tmp_path):
    homes = library.set_home("Leeds")
    library.backup(tmp_path / "backup.zip")
    library.close()
    (library.path / "catalog.sqlite").write_bytes(b"overwritten" * 1000)

    with pytest.raises(Unavailable, match="memexqa restore"):
        Library(library.path)
    Library.restore(tmp_path / "backup.zip", library.path)

    with Library(library.path) as restored:
        assert restored.homes() == homes


def test_a_cursor_from_before_a_restore_is_refused_rather_than_missing_changes(library, photos, tmp_path):
    photo(photos / "a.jpg")
    library.add(photos)
    library.backup(tmp_path / "backup.zip")
    cursor = library.changes().cursor
    assert found(library, "kind:photo") == ["a.jpg"]
    library.close()
    Library.restore(tmp_path / "backup.zip", library.path)
    with Library(library.path) as restored:
        with pytest.raises(BadInput, match="before a restore"):
            restored.changes(cursor)
        first = restored.changes()
        photo(photos / "b.jpg")
        restored.add(photos)
        assert [len(feed.changes) for feed in (first, restored.changes(first.cursor))] == [1, 1]
        assert restored.search("photos").total == 2


def test_a_device_signed_out_since_the_backup_stays_signed_out(library, tmp_path):
    kept, lost = library.access.new_token("laptop"), library.access.new_token("lost phone")
    library.backup(tmp_path / "backup.zip")
    library.access.revoke("lost phone")
    library.close()
    Library.restore(tmp_path / "backup.zip", library.path)
    with Library(library.path) as restored:
        assert (restored.access.device(kept).name, restored.access.device(lost)) == ("laptop", None)
