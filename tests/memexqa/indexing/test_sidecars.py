from tests.makers import photo, xmp
from tests.memexqa.indexing.scenes import found, skipped, takeout_sidecar


def test_a_sidecar_may_come_change_break_and_go(library, photos):
    path, sidecar = photo(photos / "a.jpg", description="from the file"), photos / "a.jpg.xmp"
    library.add(photos)
    item_id = library.item_at(path).id

    def described_after(packet):
        sidecar.write_bytes(packet) if packet else sidecar.unlink()
        library.add(photos)
        return library.item(item_id).description

    assert described_after(xmp(description="picnic")) == "picnic"
    assert described_after(xmp(description="wedding")) == "wedding"
    assert (found(library, "picnic"), found(library, "wedding")) == ([], ["a.jpg"])
    assert described_after(xmp(description="cut short")[:-40]) == "from the file"
    assert "not valid XMP" in skipped(library)["a.jpg.xmp"]
    assert described_after(None) == "from the file"
    assert skipped(library) == {}


def test_a_sidecar_in_another_part_of_a_takeout_counts_while_that_part_is_added(library, photos):
    one, two = (photos / f"takeout-20240101T101010Z-00{n}" for n in (1, 2))
    inner = "Takeout/Google Photos/Photos from 2020"
    path = photo(one / inner / "a.jpg")
    takeout_sidecar(two / inner / "a.jpg.json", description="from part two")

    library.add(one)
    assert library.item_at(path).description is None
    library.add(two)
    assert library.item_at(path).description == "from part two"
    library.remove(two)
    assert library.item_at(path).description is None


def test_a_photo_leaves_while_its_sidecar_says_that_it_is_in_the_bin(library, photos):
    path = photo(photos / "a.jpg")
    library.add(photos)
    before = list(library.items())

    takeout_sidecar(photos / "a.jpg.json", trashed=True)
    library.add(photos)
    assert list(library.items()) == []

    (photos / "a.jpg.json").unlink()
    library.add(photos)
    assert [library.item_at(path)] == before
