import io
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from memexqa.errors import BadInput
from tests.makers import photo
from tests.memexqa.indexing.scenes import found, ids, plain, shots, skipped


def send(library, path, name=None):
    return library.upload(name or path.name, io.BytesIO(path.read_bytes()))


def stored(library):
    return [path for path in (library.path / "uploads").rglob("*") if path.is_file()]


def test_an_upload_is_searchable_at_once_and_stored_once(library, tmp_path):
    path = photo(tmp_path / "IMG-20201018-WA0007.jpg", picture=plain("red"), taken=None)

    item, new = send(library, path)

    assert (new, item.taken_at[:10], found(library, "red")) == (True, "2020-10-18", [path.name])
    assert send(library, path, "again.jpg") == (item, False)
    assert [kept.read_bytes() for kept in stored(library)] == [path.read_bytes()]
    with pytest.raises(BadInput, match="uploads"):
        library.remove(library.path / "uploads")


def test_an_upload_is_a_duplicate_only_while_the_other_file_is_really_there(library, photos, tmp_path):
    path = photo(photos / "a.jpg")
    library.add(photos)
    item = library.item_at(path)
    assert (send(library, path), stored(library)) == ((item, False), [])

    path = path.rename(tmp_path / "on the phone.jpg")
    sent, new = send(library, path)

    assert (sent.id, new, len(stored(library))) == (item.id, True, 1)


def test_a_broken_upload_is_refused_and_leaves_nothing(library):
    for name, data in (("a.jpg", b"no picture"), ("a.jpg", b"no picture"), ("b.mov", b""), ("notes.txt", b"words")):
        with pytest.raises(BadInput, match=name):
            library.upload(name, io.BytesIO(data))

    assert (stored(library), skipped(library), library.status().pending) == ([], {}, 0)


def test_an_upload_that_breaks_off_leaves_nothing(library):
    class Dropped(io.RawIOBase):
        def read(self, _size):
            raise ConnectionResetError

    (abandoned := library.path / "uploads" / ".incoming-killed").mkdir(parents=True)
    (abandoned / "upload").touch()
    os.utime(abandoned, (0, 0))

    with pytest.raises(ConnectionResetError):
        library.upload("a.jpg", Dropped())

    assert list(abandoned.parent.iterdir()) == []


def test_uploads_of_any_name_arrive_together_beside_watching(library, photos, tmp_path):
    names = {
        "../../up.jpg": "up.jpg",
        "C:\\Users\\me\\win.JPG": "win.JPG",
        ".hidden.jpg": "hidden.jpg",
        "nul\0\n\udce9.jpg": "nul___.jpg",
        "海" * 300 + ".jpg": "海" * 50 + ".jpg",
        " .jpg": "upload.jpg",
    }
    watched = shots(photos, 3)
    library.add(photos, wait=False)

    with library.watching(), ThreadPoolExecutor(len(names)) as pool:
        sent = list(pool.map(send, [library] * len(names), shots(tmp_path / "phone", len(names)), names))
        library.add(photos)

    assert [(Path(item.path).name, new) for item, new in sent] == [(name, True) for name in names.values()]
    assert set(ids(library)) == {*watched, *stored(library)}
    assert library.status().items == 9
