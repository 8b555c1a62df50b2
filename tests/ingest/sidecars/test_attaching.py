import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ingest.record import Album, Claims
from ingest.sidecars import Sidecar, attach
from ingest.sidecars.record import Entry

LONG = "a_long_afternoon_in_the_garden_with_everybody_there"
PART_1, PART_2, PART_3 = (f"/h/takeout-00{n}/Takeout/Google Photos/Trip" for n in (1, 2, 3))
CLOUD_1, CLOUD_2 = (f"/h/iCloud Photos Part {n} of 2" for n in (1, 2))


def entry(label, name="", left_out=False):
    return Entry(name, Claims(description=label), left_out=left_out)


def takeout(label, title="", left_out=False):
    return Sidecar("takeout", (entry(label, title, left_out),))


def labels(said):
    return {path: outside.export.description for path, outside in said.items() if outside.export}


def matched(media, titles):
    """Which sidecar each of `media` gets, in one folder. `titles` has each sidecar's title by its name."""
    said = attach([f"/p/{name}" for name in media], {f"/p/{n}": takeout(n, title) for n, title in titles.items()})
    return {path.removeprefix("/p/"): label for path, label in labels(said).items()}


@pytest.mark.parametrize(
    ("name", "sidecar", "title"),
    [
        ("a.jpg", "a.jpg.json", "a.jpg"),
        ("a.jpg", "a.jpg.supplemental-metadata.json", "a.jpg"),
        ("a.jpg", "a.jpg..json", ""),
        ("a.JPG", "A.jpg.Suppl.JSON", ""),
        ("e\u0301te\u0301.jpg", "été.jpg.json", ""),
        ("caf\udce9.jpg", "caf\udce9.jpg.json", ""),
        ("Ana_s.jpg", "Ana's.jpg.json", "Ana's.jpg"),
        ("a.jpg", "a.json", "a"),
        ("a.jpg", "a.json", "a.jpg"),
        ("a(1).jpg", "a(1).json", "a"),
        ("a(1).jpg", "a.jpg(1).json", "a.jpg"),
        ("a(12).jpg", "a.jpg.supplemental-metadata(12).json", "a.jpg"),
        ("a(1).jpg", "a.jpg(1).supplemental-metadata.json", "a.jpg"),
        ("a(1).jpg", "a(1).jpg.json", "a(1).jpg"),
        ("a(1)(2).jpg", "a(1).jpg(2).json", "a(1).jpg"),
        (f"{LONG}.jpg", f"{LONG}.jpg.supplemental-metadata.json", ""),
        (f"{LONG}.jpg", f"{LONG[:46]}.json", ""),
        (f"{LONG}(1).jpg", f"{LONG[:46]}(1).json", f"{LONG}.jpg"),
        (f"{LONG[:47]}.jpg", f"{LONG[:46]}.json", f"{LONG}.jpg"),
        (f"{LONG[:47]}(1).jpg", f"{LONG[:46]}(1).json", f"{LONG}.jpg"),
        (f"{LONG[:44]}.jpg", f"{LONG[:44]}.j.json", ""),
        (f"{LONG[:44]}.sunny.jpg", f"{LONG[:44]}.s.json", f"{LONG[:44]}.sunny.jpg"),
        (f"{LONG[:45]}.jpg", f"{LONG[:45]}..json", ""),
        (f"x{'🎂' * 30}.jpg", f"x{'🎂' * 22}.json", ""),
        (f"x{'🎂' * 30}.jpg", f"x{'🎂' * 22}?.json", ""),
        ("a-edited.jpg", "a.jpg.json", "a.jpg"),
        (unicodedata.normalize("NFD", "a-modifié.jpg"), "a.HEIC.supplemental-metadata.json", "a.HEIC"),
        ("a-ha editado(1).jpg", "a.jpg(1).json", "a.jpg"),
        ("a(1)-編集済み.jpg", "a.jpg(1).json", "a.jpg"),
        (f"{LONG}-edited.jpg", f"{LONG[:46]}.json", ""),
        (f"{LONG[:42]}-bear.jpg", f"{LONG[:42]}.jpg.json", ""),
    ],
)
def test_a_photo_finds_its_takeout_sidecar(name, sidecar, title):
    assert matched([name, "other.jpg"], {sidecar: title}) == {name: sidecar}


@pytest.mark.parametrize(
    ("media", "sidecar", "title"),
    [
        (["a(1).jpg"], "a.jpg.json", "a.jpg"),
        (["a.jpg"], "a.jpg(1).json", "a.jpg"),
        (["a.png"], "a.jpg.json", "a.jpg"),
        (["a.png"], "a.json", "a.jpg"),
        (["a.mp4"], "a.jpg.json", "a.jpg"),
        (["ab.jpg", "a-party.jpg"], "a.jpg.json", "a.jpg"),
        (["a.jpg", "a.JPG"], "A.jpg.json", ""),
        ([f"{LONG}_2.jpg"], f"{LONG[:46]}.json", f"{LONG}_1.jpg"),
        ([f"{LONG}_1.jpg", f"{LONG}_2.jpg"], f"{LONG[:46]}.json", ""),
    ],
)
def test_a_sidecar_is_never_lent(media, sidecar, title):
    assert matched(media, {sidecar: title}) == {}


def test_names_cut_to_the_same_letters_are_told_apart_by_title():
    first, second = f"{LONG[:46]}.json", f"{LONG[:46]}(1).json"
    titles = {first: f"{LONG}_z.jpg", second: f"{LONG}_a.jpg"}
    assert matched(titles.values(), titles) == {f"{LONG}_z.jpg": first, f"{LONG}_a.jpg": second}


def test_an_edit_shares_the_sidecar_unless_it_has_its_own():
    found = matched(["a.jpg", "a-edited.jpg", "a-edit.jpg"], {"a.jpg.json": "", "a-edit.jpg.json": ""})
    assert found == {"a.jpg": "a.jpg.json", "a-edited.jpg": "a.jpg.json", "a-edit.jpg": "a-edit.jpg.json"}


@settings(derandomize=True, deadline=None, database=None)
@given(
    st.lists(st.tuples(st.sampled_from(["", LONG[:36], LONG]), st.text("abé🎂.", min_size=1, max_size=8)), max_size=8),
    st.randoms(use_true_random=False),
)
def test_every_photo_of_a_simulated_takeout_gets_its_own_sidecar(stems, random):
    expected, titles = {}, {}
    for stem in dict.fromkeys(f"p{start}{end}" for start, end in stems):
        body = f"{stem}.jpg" + random.choice(["", ".supplemental-metadata"])
        body = body.encode("utf-16-le")[:92].decode("utf-16-le", "ignore")
        sidecar = next(name for n in range(9) if (name := f"{body}({n}).json" if n else f"{body}.json") not in titles)
        expected[f"{stem}.jpg"], titles[sidecar] = sidecar, f"{stem}.jpg"
    assert matched(random.sample(list(expected), len(expected)), titles) == expected


def test_sidecars_and_albums_reach_across_parts_but_stay_with_their_own_photo():
    sidecars = {
        f"{PART_1}/a.jpg.json": takeout("a"),
        f"{PART_1}/b.jpg.json": takeout("b"),
        f"{PART_1}/c.jpg.json": takeout("one c"),
        f"{PART_3}/c.jpg.json": takeout("another c"),
        f"{PART_3}/metadata.json": Sidecar("takeout_album", album=Album("Trip")),
    }
    said = attach([f"{PART_2}/a.jpg", f"{PART_1}/b.jpg", f"{PART_2}/b.jpg", f"{PART_2}/c.jpg"], sidecars)
    assert labels(said) == {f"{PART_2}/a.jpg": "a", f"{PART_1}/b.jpg": "b"}
    assert [outside.albums for outside in said.values()] == [(Album("Trip"),)] * 4


def test_a_trashed_live_photo_takes_its_clip_and_edit_along():
    media = ["/p/a.HEIC", "/p/a.MP4", "/p/a-edited.HEIC", "/p/b.MP4"]
    said = attach(media, {"/p/a.HEIC.json": takeout("a", left_out=True)})
    assert [path for path in said if said[path].left_out] == media[:3]


def test_only_takeouts_own_bin_is_left_out():
    folder = "/h/Takeout/Google Fotos/Papierkorb"
    album = {f"{folder}/Metadaten.json": Sidecar("takeout_album", album=Album("Papierkorb"))}
    assert attach([f"{folder}/a.jpg"], {})[f"{folder}/a.jpg"].left_out
    assert not attach([f"{folder}/a.jpg"], album)[f"{folder}/a.jpg"].left_out
    assert attach(["/h/Beach/Trash/a.jpg"], {}) == {}


def test_xmp_by_whole_name_is_preferred_and_by_stem_is_shared_among_pictures():
    names = ["a.jpg.xmp", "a.xmp", "B.XMP", "c.jpg.xmp", "d.xmp"]
    sidecars = {f"/p/{name}": Sidecar("xmp", (entry(name),)) for name in names}
    said = attach([f"/p/{n}" for n in ("a.jpg", "a.nef", "a.tif", "a.mov", "b.jpg", "c.png", "d.mov")], sidecars)
    assert {path[3:]: outside.xmp.description for path, outside in said.items()} == {
        "a.jpg": "a.jpg.xmp",
        "a.nef": "a.xmp",
        "a.tif": "a.xmp",
        "b.jpg": "B.XMP",
        "d.mov": "d.xmp",
    }


def test_icloud_rows_match_their_own_part_first():
    first = (entry("first a", "a.jpg"), entry("deleted a", "a.jpg", left_out=True), entry("b", "B.JPG"))
    second = (entry("second a", "a.jpg"), entry("one c", "c.jpg"), entry("another c", "c.jpg"))
    sidecars = {
        f"{CLOUD_1}/Photos/Photo Details.csv": Sidecar("icloud_details", first),
        f"{CLOUD_2}/Photos/Photo Details-1.csv": Sidecar("icloud_details", second),
    }
    media = [f"{CLOUD_1}/Photos/a.jpg", *(f"{CLOUD_2}/Photos/{name}.jpg" for name in "abc")]
    assert labels(attach(media, sidecars)) == dict(zip(media, ["first a", "second a", "b"], strict=False))


def test_icloud_albums_reach_every_part_and_hide_only_what_is_certain():
    lists = {"Garden": ["A.JPG"], "Favorites": ["a.jpg"], "Hidden": ["b.jpg", "c.jpg"]}
    sidecars = {
        f"{CLOUD_1}/Albums/{title}.csv": Sidecar("icloud_album", tuple(map(Entry, names)), Album(title))
        for title, names in lists.items()
    }
    a, b, c = (f"{CLOUD_2}/Photos/{name}.jpg" for name in "abc")
    said = attach([a, b, c, f"{CLOUD_1}/Photos/c.jpg"], sidecars)
    assert Album("Garden") in said[a].albums
    assert said[a].export.favourite
    assert [path for path in said if said[path].left_out] == [b]
