import errno
import json
import os
import shutil
import sys

import pytest

from memexqa import Library
from memexqa.errors import BadInput, NotFound, Unavailable
from memexqa.indexing import hashing, walk
from memexqa.replies import Folder
from tests.makers import photo, xmp
from tests.memexqa.indexing.scenes import found, ids, mounted, posix, python, shots, skipped


def offline(library):
    return [folder.path for folder in library.status().folders if not folder.online]


def test_an_unplugged_drive_forgets_nothing(library, photos):
    path, _ = shots(photos / "2019", 2)
    library.add(photos)
    before, cursor = ids(library), library.changes().cursor

    photos.rename(unplugged := photos.with_name("unplugged"))
    library.add(photos)
    assert (ids(library), offline(library)) == (before, [str(photos)])
    assert library.thumbnail(before[path])
    with pytest.raises(Unavailable, match="drive"):
        library.original(before[path])

    (photos / ".Trashes").mkdir(parents=True)  # the bare mount point
    library.add(photos)
    assert (ids(library), offline(library)) == (before, [str(photos)])

    shutil.rmtree(photos)
    unplugged.rename(photos)
    library.add(photos)
    assert (ids(library), offline(library), library.changes(cursor).changes) == (before, [], [])


def test_an_unplugged_mount_inside_a_folder_forgets_nothing_until_it_is_removed(library, photos):
    stays, emptied = photo(photos / "a.jpg"), photo(photos / "emptied" / "b.jpg")
    with mounted(photos / "drives" / "usb") as drive:
        away = photo(drive / "2019" / "c.jpg")
        library.add(photos)
    emptied.unlink()
    library.add(photos)
    assert (set(ids(library)), offline(library)) == ({stays, away}, [str(drive)])

    shutil.rmtree(photos / "drives")
    library.add(photos)
    assert (set(ids(library)), offline(library)) == ({stays, away}, [str(drive)])

    library.remove(drive)
    library.add(photos)
    assert (set(ids(library)), offline(library)) == ({stays}, [])


@posix
def test_a_linked_drive_may_be_unplugged_and_a_reachable_copy_then_leads(library, photos, tmp_path):
    only, copied = shots(tmp_path / "drive", 2)
    (link := photos / "a link").symlink_to(tmp_path / "drive")
    copy = shutil.copy(copied, photos / "copy.jpg")
    library.add(photos)
    before = ids(library)
    assert library.item_at(copy).path == str(link / copied.name)

    (tmp_path / "drive").rename(tmp_path / "unplugged")
    library.add(photos)
    assert (ids(library), offline(library)) == (before, [str(link)])
    assert library.item_at(copy).path == str(copy)

    library.remove(link)
    assert link / only.name not in ids(library)


def test_a_linked_drive_that_is_then_added_by_its_own_name_is_listed_once(library, photos, tmp_path):
    with mounted(tmp_path / "drive") as drive:
        path = photo(drive / "a.jpg")
        (photos / "link").symlink_to(drive)
        library.add(photos)
        item_id = library.item_at(photos / "link" / "a.jpg").id

        library.add(photos, drive)

        assert (ids(library), offline(library)) == ({path: item_id}, [])


@posix
def test_a_link_to_a_file_stays_while_it_dangles_and_goes_when_it_is_deleted(library, photos, tmp_path):
    stays, target = photo(photos / "a.jpg"), photo(tmp_path / "elsewhere" / "b.jpg")
    (link := photos / "b.jpg").symlink_to(target)
    library.add(photos)

    target.unlink()
    library.add(photos)
    assert set(ids(library)) == {stays, link}
    link.unlink()
    library.add(photos)
    assert set(ids(library)) == {stays}


def test_read_errors_forget_nothing_and_are_tried_again(library, photos, monkeypatch):
    edited, _ = photo(photos / "a.jpg"), photo(photos / "bad" / "b.jpg")
    library.add(photos)
    before, scandir = ids(library), os.scandir
    photo(edited, title="edited")

    def fail(*_):
        raise OSError(errno.EIO, "Input/output error")

    with monkeypatch.context() as patch:
        patch.setattr(walk.os, "scandir", lambda path: fail() if str(path).endswith("bad") else scandir(path))
        patch.setattr(hashing.hashlib, "file_digest", fail)
        library.add(photos)
    assert ids(library) == before
    assert skipped(library) == dict.fromkeys(("a.jpg", "bad"), "It cannot be read now: Input/output error.")

    library.add(photos)
    assert (ids(library), skipped(library), library.item_at(edited).title) == (before, {}, "edited")


@pytest.mark.skipif(sys.platform != "linux", reason="drops Linux's capabilities")
def test_what_has_no_permission_is_reported_and_forgets_nothing(library, photos):
    paths = [photo(photos / name) for name in ("closed/a.jpg", "listed only/b.jpg", "c.jpg")]
    library.add(photos)
    locked = {photos / "closed": 0, photos / "listed only": 0o400, photo(photos / "new.jpg"): 0}
    for path, mode in locked.items():
        path.chmod(mode)

    # Without its capabilities, root obeys permissions like anyone else.
    code = """if True:
        import ctypes, sys
        assert ctypes.CDLL(None).capset((ctypes.c_uint32 * 2)(0x20080522, 0), (ctypes.c_uint32 * 6)()) == 0
        from memexqa import Library
        Library(sys.argv[1]).add(sys.argv[2])"""
    done = python(code, library.path, photos)
    for path in locked:
        path.chmod(0o700)

    assert done.returncode == 0, done.stderr
    assert skipped(library) == {path.name: "It cannot be read now: Permission denied." for path in locked}
    assert set(ids(library)) == set(paths)
    library.add(photos)
    assert (len(ids(library)), skipped(library)) == (4, {})


@posix
def test_links_that_loop_are_reported_and_each_file_is_listed_once(library, photos, tmp_path):
    path = photo(photos / "a" / "a.jpg")
    (tmp_path / "outside").mkdir()
    links = {"a/up": photos, "self": "self", "ping": "pong", "pong": "ping", "above": tmp_path}
    for name, target in (links | {"twin": "a", "out": "../outside", "out/round": "../outside"}).items():
        (photos / name).symlink_to(target)
    os.mkfifo(photos / "pipe.jpg")

    library.add(photos)

    assert set(ids(library)) == {path}
    assert skipped(library).keys() == {"up", "self", "ping", "pong", "above", "round"}
    assert all("loops" in reason for reason in skipped(library).values())


def test_nested_folders_list_each_file_once_in_any_order(library, photos):
    inner, outer = photo(photos / "holidays" / "rome" / "a.jpg"), photo(photos / "b.jpg")
    library.add(inner.parent)
    item_id = library.item_at(inner).id
    assert found(library, "folder:holidays") == []

    library.add(photos, photos, inner.parent / ".." / "rome")
    assert sorted(item.files for item in library.items()) == [[str(outer)], [str(inner)]]
    assert found(library, "folder:holidays") == ["a.jpg"]

    library.remove(inner.parent)
    assert (len(ids(library)), library.status().folders) == (2, [Folder(str(photos), True)])
    with pytest.raises(BadInput, match="bring it back"):
        library.remove(inner.parent)

    library.add(inner.parent)
    library.remove(photos)
    assert ids(library) == {inner: item_id}
    assert found(library, "folder:holidays") == []


def test_a_hidden_folder_that_is_added_by_itself_is_read_until_it_is_removed(library, photos):
    secret, plain = photo(photos / ".secret" / "a.jpg"), photo(photos / "b.jpg")
    library.add(secret.parent, photos)
    library.add(photos)
    assert set(ids(library)) == {secret, plain}

    library.remove(secret.parent)
    assert set(ids(library)) == {plain}


def test_remove_forgets_a_folder_and_touches_no_original(library, photos, command):
    path, deleted = shots(photos, 2)
    library.add(photos)
    item = library.correct(library.item_at(path).id, description="mine")
    deleted.unlink()
    library.add(photos)
    before = walk.version_of(str(path))

    command("remove", photos)

    assert (library.status().folders, ids(library), found(library, "mine")) == ([], {}, [])
    assert list(library.path.glob("thumbnails/*/*")) == []
    assert (list(photos.iterdir()), walk.version_of(str(path))) == ([path], before)
    with pytest.raises(NotFound):
        library.remove(photos)
    library.add(photos)
    assert list(library.items()) == [item]


@pytest.mark.parametrize(
    ("name", "reason"),
    [("missing", "does not exist"), ("a.jpg", "not a folder"), ("x.photoslibrary", "Export"), ("a\0b", "the name")],
)
def test_one_wrong_folder_adds_nothing(library, photos, name, reason):
    (photos / "a.jpg").touch()
    (photos / "x.photoslibrary").mkdir()
    with pytest.raises(BadInput, match=reason):
        library.add(photos, photos / name)
    assert library.status().folders == []


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_no_name_stops_a_run(stand_in, photos, command, tmp_path):
    own = tmp_path / "bibliothèque ?#%"
    names = [b"\xe9t\xe9/caf\xe9.jpg", b"new\nline/'%_\\.jpg", "海/🏖.JPG".encode(), b"x" * 251 + b".jpg"]
    paths = [photo(photos / os.fsdecode(name)) for name in names]
    paths[0].with_suffix(".xmp").write_bytes(xmp(description="terrace"))
    (broken := photos / os.fsdecode(b"\xff.png")).touch()

    status = json.loads(command("add", photos, "--json", "--library", own).stdout)

    assert [entry["path"] for entry in status["skipped"]] == [str(broken)]
    with Library(own) as library:
        assert set(ids(library)) == set(paths)
        assert found(library, "terrace") == [paths[0].name]
        library.backup(own.with_suffix(".zip"))
    assert Library.restore(own.with_suffix(".zip"), own)


def test_a_file_time_beyond_any_calendar_stops_nothing(library, tmp_path):
    with mounted(tmp_path / "drive") as drive:
        for path, seconds in zip(paths := shots(drive, 2), (-11_644_473_600, 30_000_000_000), strict=True):
            os.utime(path, (0, seconds))
        library.add(drive)
        assert set(ids(library)) == set(paths)


def test_bundles_caches_and_the_librarys_own_folder_are_left_out(stand_in, photos):
    kept = photo(photos / "a.jpg")
    for name in ("Photos.photoslibrary/originals/b.jpg", "@eaDir/c.jpg", ".hidden/d.jpg", "._a.jpg"):
        photo(photos / name)

    with Library(photos / "library") as library:
        photo(library.path / "stray.jpg")
        library.add(photos)
        with open(photo(photos.parent / "sent.jpg"), "rb") as stream:
            sent, _ = library.upload("sent.jpg", stream)
        library.add(photos)

        assert sorted(item.files for item in library.items()) == [[str(kept)], sent.files]
        assert list(skipped(library)) == ["Photos.photoslibrary"]
        library.remove(photos)
        assert [item.id for item in library.items()] == [sent.id]
