import pytest

from memexqa import Library
from memexqa.errors import BadInput
from tests.memexqa.indexing.scenes import posix


@posix
@pytest.mark.parametrize("exists", [False, True])
def test_only_its_owner_can_enter_a_library(stand_in, tmp_path, exists):
    path = tmp_path / "new" / "library"
    if exists:
        path.mkdir(0o755, parents=True)
    Library(path).close()
    assert path.stat().st_mode & 0o777 == 0o700


@pytest.mark.parametrize("name", ["a.JPG", "2019/a.jpg", "index/page.html"])
def test_a_folder_that_holds_other_things_is_not_made_a_library(stand_in, photos, name):
    (photos / name).parent.mkdir(exist_ok=True)
    (photos / name).touch()
    before = photos.stat().st_mode, list(photos.iterdir())

    with pytest.raises(BadInput, match="a folder of its own"):
        Library(photos)

    assert (photos.stat().st_mode, list(photos.iterdir())) == before


def test_a_file_is_no_place_for_a_library(stand_in, tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(BadInput, match="Cannot keep a library"):
        Library(tmp_path / "file")
