import os
import random
import resource
import shutil

import pytest

from memexqa import Library
from memexqa.errors import Unavailable
from memexqa.indexing.derived import shelf
from tests.album import shot
from tests.makers import photo
from tests.memexqa.indexing.scenes import found, mounted, plain
from tests.memexqa.search.test_following import change


def fill(library, photos, count=6):
    for number in range(count):
        shot(photos, colour="red" if number % 2 else "blue", description="picnic" if number == 0 else None)
    library.add(photos)


def totals(library):
    return [library.search(query).total for query in ("apple", "blue", "picnic")]


def scramble(path):
    path.write_bytes(random.Random(0).randbytes(path.stat().st_size))


@pytest.mark.parametrize("name", ["wholes.bin", "postings.bin", "checks.json"])
@pytest.mark.parametrize("harm", [os.unlink, lambda path: os.truncate(path, 9), scramble])
def test_a_damaged_index_is_rebuilt_by_itself(library, photos, name, harm):
    fill(library, photos)
    (path,) = library.path.glob(f"index/*/{name}")
    sound = path.read_bytes()
    harm(path)
    with Library(library.path) as reopened:
        assert totals(reopened) == [3, 3, 1]
    assert path.read_bytes() == sound or name == "checks.json"


def test_a_missing_index_is_rebuilt_by_itself(library, photos):
    fill(library, photos)
    shutil.rmtree(library.path / "index")
    assert totals(library) == [3, 3, 1]
    assert len(list(library.path.glob("index/*/wholes.bin"))) == 1


def test_a_copied_index_is_used_as_it_is(library, photos, tmp_path):
    fill(library, photos)
    library.close()
    shutil.copytree(library.path, tmp_path / "copy", copy_function=shutil.copy)
    (path,) = (tmp_path / "copy").glob("index/*/wholes.bin")
    before = path.stat().st_mtime_ns
    with Library(tmp_path / "copy") as copy:
        assert totals(copy) == [3, 3, 1]
    assert path.stat().st_mtime_ns == before


def test_another_reader_sees_each_change_at_once(library, photos):
    fill(library, photos)
    with Library(library.path) as reader:
        assert totals(reader) == [3, 3, 1]
        red, *_ = library.search("apple").results
        library.correct(red.id, description="picnic")
        assert totals(reader) == [3, 3, 2]
        library.correct(red.id, hidden=True)
        assert totals(reader) == [2, 3, 1]
        fill(library, photos, 2)
        assert totals(reader) == [3, 4, 2]


def test_segments_stay_few_and_small_and_agree_with_the_catalog(library, photos, monkeypatch):
    monkeypatch.setattr(shelf, "LARGEST", 8)
    chance, paths = random.Random(1), []
    for _ in range(14):
        paths += [shot(photos, colour="red") for _ in range(chance.randint(1, 4))]
        if len(paths) > 2:
            paths.pop(chance.randrange(len(paths))).unlink()
        library.add(photos)
        assert sorted(result.path for result in library.search("apple", limit=99).results) == sorted(map(str, paths))
    assert 2 < len(list((library.path / "index").iterdir())) < 14


def test_an_edited_photo_is_found_by_its_new_look_alone(library, photos):
    photo(photos / "kept.jpg", picture=plain("blue"), taken="2019-01-01T10:00:00")
    photo(photos / "edited.jpg", picture=plain("red"))
    library.add(photos)
    assert found(library, "red") == ["edited.jpg"]
    photo(photos / "edited.jpg", picture=plain("green"))
    library.add(photos)
    assert (found(library, "red"), found(library, "green")) == ([], ["edited.jpg"])


def test_a_disk_that_fills_under_a_segment_is_named_and_gets_its_room_back(library, tmp_path):
    change(library, random.Random(0), 700)  # so that an array takes more than a page
    store = library._core.store
    with mounted(tmp_path / "small", "1m") as disk:
        store.index = disk / "index"
        for pages in range(1, 9):
            (disk / "filler").write_bytes(bytes((1 << 20) - 4096 * pages))
            with pytest.raises(Unavailable, match="disk"):
                shelf.Shelf(store, library._core.model).catch_up()
            assert not any(store.index.iterdir())


def test_many_segments_open_under_the_usual_limit_on_files(library, photos, monkeypatch):
    monkeypatch.setattr(shelf, "LARGEST", 1)
    fill(library, photos, 8)
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (len(os.listdir("/dev/fd")) + 64, hard))
    try:
        with Library(library.path) as reader:
            assert totals(reader) == [4, 4, 1]
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, (soft, hard))


def stored_pictures(library):
    return sum(path.stat().st_size for path in library.path.glob("index/*/items.bin")) // 8


def test_a_segment_that_is_mostly_dead_is_written_again_under_an_open_reader(library, photos, monkeypatch):
    monkeypatch.setattr(shelf, "LARGEST", 8)
    fill(library, photos, 16)
    with Library(library.path) as reader:
        assert totals(reader) == [8, 8, 1]
        library.correct_many([item.id for item in library.items()], description="picnic")
        library.add()
        assert stored_pictures(library) == 16
        assert totals(reader) == [8, 8, 16]


def test_a_removed_folder_leaves_no_vector_in_the_index(library, photos, tmp_path):
    (private := tmp_path / "private").mkdir()
    shot(private, colour="green")
    fill(library, photos, 9)
    library.add(private)
    shutil.rmtree(library.path / "index")
    assert (library.search("green").total, stored_pictures(library)) == (1, 10)
    library.remove(private)
    assert (library.search("green").total, stored_pictures(library)) == (0, 9)
