import os
import shutil
from datetime import timedelta

import pytest

from memexqa import Library
from memexqa.errors import NotFound
from memexqa.indexing import forgetting, hashing, indexer
from tests.makers import photo, picture, raw, video
from tests.memexqa.indexing.scenes import found, ids, plain, shots
from tests.stand_in import Colours


@pytest.fixture
def model():
    return Colours()


@pytest.fixture
def library(stand_in, tmp_path, model):
    with Library(tmp_path / "library", model=model) as opened:
        yield opened


def test_unchanged_files_are_not_opened_again_and_touched_ones_not_embedded(library, photos, model, monkeypatch):
    first, *_ = shots(photos, 3)
    library.add(photos)
    cursor = library.changes().cursor

    with monkeypatch.context() as patch:
        patch.setattr(hashing.hashlib, "file_digest", None)
        library.add(photos)
    os.utime(first)
    library.add(photos)

    assert model.pictures_encoded == 3
    assert library.changes(cursor).changes == []


def test_the_newest_files_come_first(library, photos, monkeypatch):
    monkeypatch.setattr("memexqa.indexing.reading.IN_FLIGHT", 1)
    paths = [photo(photos / name) for name in ("b/1.jpg", "a/2.jpg", "b/3.jpg", "0.jpg")]
    for age, path in enumerate(paths):
        os.utime(path, (0, 1_600_000_000 - age))

    library.add(photos)

    assert [change.item.path for change in library.changes().changes] == list(map(str, paths))


def test_moved_files_and_folders_keep_their_ids_and_stay_listed_meanwhile(library, photos, model, monkeypatch):
    monkeypatch.setattr(indexer, "HASHED_AT_ONCE", 2)
    inside, alone = shots(photos / "old" / "deep", 5), photo(photos / "alone.jpg")
    library.add(photos)
    before, counts = ids(library), set()

    (photos / "old").rename(photos / "Italy trip")
    alone.rename(renamed := photos / "Italy trip" / "renamed.JPG")
    library.add(photos, progress=lambda _: counts.add(library.status().items))

    moved = {photos / "Italy trip" / "deep" / path.name: before[path] for path in inside}
    assert ids(library) == moved | {renamed: before[alone]}
    assert counts == {6}
    assert model.pictures_encoded == 6
    assert len(found(library, "italy trip")) == 6


def test_ids_follow_the_pictures_when_names_are_swapped(library, photos, model):
    a, b = photo(photos / "a.jpg"), photo(photos / "b.jpg")
    library.add(photos)
    before = ids(library)

    a.rename(spare := photos / "spare")
    b.rename(a)
    spare.rename(b)
    library.add(photos)

    assert ids(library) == {a: before[b], b: before[a]}
    assert model.pictures_encoded == 2


def test_a_rewritten_file_keeps_its_id_however_it_was_saved(library, photos):
    names = ("in place", "renamed over", "time kept", "shifted", "cropped", "away")
    paths = {name: photo(photos / f"{name}.jpg", picture=picture(name), title="old") for name in names}
    paths["undated"] = photo(photos / "undated.png", taken=None)
    library.add(photos)
    before, kept = ids(library), paths["time kept"].stat()
    paths["away"].unlink()
    library.add(photos)

    for name in ("in place", "time kept", "away"):
        photo(paths[name], picture=picture(name), title="new")
    os.utime(paths["time kept"], ns=(kept.st_atime_ns, kept.st_mtime_ns))
    assert paths["time kept"].stat().st_size == kept.st_size
    photo(photos / ".tmp.jpg", picture=picture("renamed over"), title="new").replace(paths["renamed over"])
    photo(paths["shifted"], picture=picture("shifted"), taken="1999-01-02T03:04:05", title="new")
    photo(paths["cropped"], picture=picture("cropped").crop((0, 0, 90, 90)), title="new")
    photo(paths["undated"], picture=picture("painted over"), taken=None, title="new")
    library.add(photos)

    assert ids(library) == before
    assert {item.title for item in library.items()} == {"new"}


def test_another_photo_at_the_same_path_is_another_item(library, photos):
    path = photo(photos / "IMG_0001.jpg", picture=plain("red"))
    library.add(photos)
    old = library.correct(library.item_at(path).id, description="the first")

    photo(path, picture=plain("blue"), taken="2023-01-01T09:00:00")
    library.add(photos)

    (new,) = library.items()
    assert new.id != old.id
    assert new.description is None
    assert (found(library, "red"), found(library, "blue")) == ([], ["IMG_0001.jpg"])


@pytest.mark.parametrize("long_ago", [False, True])
def test_a_deleted_file_leaves_and_its_corrections_return_with_it(library, photos, model, monkeypatch, long_ago):
    if long_ago:
        monkeypatch.setattr(forgetting, "KEPT_FOR", timedelta(0))
    path, _ = photo(photos / "a.jpg", picture=plain("red")), photo(photos / "b.jpg", picture=plain("blue"))
    library.add(photos)
    item, cursor = library.correct(library.item_at(path).id, description="Granny"), library.changes().cursor

    path.rename(binned := photos.parent / "binned")
    library.add(photos)
    assert found(library, "red") == found(library, "granny") == []
    assert [(change.id, change.item) for change in library.changes(cursor).changes] == [(item.id, None)]
    assert len(list(library.path.glob("thumbnails/*/*"))) == 2 - long_ago
    with pytest.raises(NotFound):
        library.item(item.id)

    binned.rename(photos / "back.jpg")
    library.add(photos)
    assert library.item(item.id).description == "Granny"
    assert found(library, "granny") == found(library, "red") == ["back.jpg"]
    assert model.pictures_encoded == 2 + long_ago


def test_a_merge_keeps_both_sides_corrections_and_a_split_keeps_hidden_hidden(library, photos):
    jpeg, dng = photo(photos / "a.jpg", picture=picture(1)), raw(photos / "b.dng", picture=picture(1))
    library.add(photos)
    first = library.correct(library.item_at(jpeg).id, description="old words", taken_at="2001-02-03")
    second = library.correct(library.item_at(dng).id, description="later words", place="Kyoto")

    dng.rename(photos / "a.dng")
    library.add(photos)
    (merged,) = library.items()
    assert (merged.taken_at[:10], merged.place.city, merged.description) == ("2001-02-03", "Kyoto", "later words")
    assert library.item(first.id) == library.item(second.id) == merged

    library.correct(second.id, hidden=True)
    (photos / "a.dng").rename(dng)
    library.add(photos)
    assert list(library.items()) == []
    assert sorted(item.files for item in library.hidden()) == [[str(jpeg)], [str(dng)]]


def test_copies_of_a_hidden_photo_stay_hidden_when_each_is_edited(library, photos):
    one = photo(photos / "one.jpg", picture=picture(1))
    other = shutil.copy(one, photos / "other.jpg")
    library.add(photos)
    library.correct(library.item_at(one).id, hidden=True)

    photo(one, picture=picture(1), title="one")
    photo(other, picture=picture(1), title="other")
    library.add(photos)

    assert list(library.items()) == []
    assert sorted(item.title for item in library.hidden()) == ["one", "other"]


def test_a_clip_that_comes_later_joins_its_still(library, photos):
    still = photo(photos / "a.jpg", content_identifier="AB-12")
    library.add(photos)
    before = library.item_at(still).id

    clip = video(photos / "clips" / "z.mov", content_identifier="ab-12")
    library.add(photos)

    assert ids(library) == {still: before, clip: before}


def test_another_model_reads_everything_again_and_keeps_ids_and_corrections(library, photos):
    path = photo(photos / "a.jpg", picture=plain("red"))
    library.add(photos)
    item = library.correct(library.item_at(path).id, description="mine")
    newer = Colours()
    newer.id = "newer colours"

    with Library(library.path, model=newer) as upgraded:
        upgraded.add(photos)
        assert list(upgraded.items()) == [item]
        assert found(upgraded, "red") == ["a.jpg"]
    assert newer.pictures_encoded == 1
