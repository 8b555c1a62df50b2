import pytest

from memexqa.indexing.exclusions import bundle_advice, is_left_out


@pytest.mark.parametrize(
    "name",
    [
        "@eaDir",
        "#recycle",
        "$RECYCLE.BIN",
        ".thumbnails",
        "Recently Deleted",
        "Locked Folder",
        "Zuletzt gelo\u0308scht",
    ],
)
def test_caches_bins_and_hidden_folders_are_left_out(name):
    assert is_left_out(name)


@pytest.mark.parametrize("name", ["Trash", "Bin", "Thumbnails", "Archive", "@home", "#1 dad", "lrdata", "caf\udce9"])
def test_a_folder_that_a_person_may_have_named_is_read(name):
    assert not is_left_out(name)
    assert bundle_advice(name) is None


def test_a_bundle_comes_with_advice():
    assert "Export Unmodified Originals" in bundle_advice("Photos Library.PhotosLibrary")
    assert "Lightroom" in bundle_advice("Catalog Previews.lrdata")
