import io
import zipfile
from types import SimpleNamespace

import pytest

from memexqa.errors import Unavailable
from memexqa.indexing.archive import Archive


def item(*paths):
    return SimpleNamespace(files=list(map(str, paths)))


def test_files_of_one_name_are_numbered_past_those_that_have_a_number(tmp_path):
    for name in ("a.jpg", "A (2).jpg"):
        (tmp_path / name).touch()
    archive = Archive([item(tmp_path / name) for name in ("a.jpg", "A (2).jpg", "a.jpg", "a.jpg", "A (2).jpg")])
    names = zipfile.ZipFile(io.BytesIO(b"".join(archive))).namelist()
    assert names == ["a.jpg", "A (2).jpg", "a (3).jpg", "a (4).jpg", "A (2) (2).jpg"]


def test_an_item_whose_main_file_is_out_of_reach_is_not_sent_in_part(tmp_path):
    (tmp_path / "live.mov").touch()
    with pytest.raises(Unavailable, match=r"live\.heic"):
        Archive([item(tmp_path / "unplugged" / "live.heic", tmp_path / "live.mov")])
