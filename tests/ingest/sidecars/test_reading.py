import json
import os

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ingest.record import Album, Claims, Stamp, Unreadable
from ingest.sidecars import read_sidecar
from ingest.sidecars.record import Entry
from tests import makers

PROPERTY = settings(derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck))
DETAILS = (
    "imgName,fileChecksum,favorite,hidden,deleted,originalCreationDate,viewCount,importDate\n"
    'Café.JPG,x,yes,no,no,"Saturday June 4,2022 1:11 PM GMT",3,"Monday August 1,2022 9:00 AM GMT"\n'
    'B.JPG,x,no,yes,no,"Thursday January 1,1970 12:00 AM GMT",3,"Monday August 1,2022 9:00 AM GMT"\n'
)


@pytest.fixture
def read(tmp_path):
    def write_and_read(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        content = json.dumps(content) if isinstance(content, dict) else content
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_sidecar(str(path))

    return write_and_read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_takeout_sidecar(read, encoding):
    about = {
        "title": "a.jpg",
        "description": " Su\0pper \ud83d",
        "creationTime": {"timestamp": "1700000000"},
        "photoTakenTime": {"timestamp": "-315575955"},
        "geoData": {"latitude": 0.0, "longitude": 0.0},
        "geoDataExif": {"latitude": -33.9, "longitude": 18.4},
        "people": [{"name": "Mara"}, {"name": ""}],
        "favorited": True,
    }
    stamp = Stamp("takeout", "1960-01-01T12:00:45", utc=True)
    claims = Claims((stamp,), description="Supper", people=("Mara",), favourite=True)
    assert read("a.jpg.JSON", json.dumps(about).encode(encoding)).entries == (Entry("a.jpg", claims, (-33.9, 18.4)),)


@pytest.mark.parametrize("flag", ["trashed", "inLockedFolder"])
def test_trashed_and_locked_photos_are_left_out(read, flag):
    (entry,) = read("a.jpg.json", {"photoTakenTime": {"timestamp": "0"}, flag: True}).entries
    assert entry.left_out
    assert entry.claims.stamps == ()


def test_an_album_is_known_by_its_content(read):
    extras = [{"narrativeEnrichment": {"text": "Day one"}}, {"locationEnrichment": {"location": [{"name": "Como"}]}}]
    about = {"title": "Lakes", "description": "With Ana", "location": "Italy", "enrichments": extras}
    album = Album("Lakes", "With Ana\nDay one", "Italy, Como")
    assert read("x/メタデータ.json", about).album == read("x/m.json", {"albumData": about}).album == album
    assert read("x/metadata.json", {"title": " "}).album is None


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("Photos from 2023/metadata.json", {"title": "Photos from 2023"}),
        ("site/manifest.json", {"title": "My gallery", "version": 2}),
        ("a.jpg.json", {"title": "Downloaded", "score": 3}),
        ("Takeout/Google Photos/user-generated-memory-titles.json", {"title": ["Summer"]}),
        ("notes.json", "{broken"),
        ("deep.json", "[" * 100_000),
        ("budget.csv", b'a,"b\xff'),
        ("Albums/music.csv", "artist,title\nAna,Songs\n"),
        ("Albums/Unused.csv", ""),
        ("Photos/Photo Details.csv", ""),
        ("Memories/Spring.csv", "imgName\na.jpg\n"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_other_files_are_no_sidecars(read, name, content):
    assert read(name, content) is None


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("a.jpg.supplemen(1).json", '{"title": ', "not valid JSON"),
        ("Takeout/Google Photos/Trip/metadata.json", '{"title": ', "not valid JSON"),
        ("a.jpg.json", "[" * 100_000, "nested"),
        ("a.xmp", "<x:xmpmeta", "not valid XMP"),
        ("Photo Details-2.csv", DETAILS.encode() + DETAILS.encode("cp1252"), "one encoding"),
        ("Photo Details.csv", "My photos\n" + DETAILS, "no imgName column"),
        ("Photo Details.csv", DETAILS[:-10], "not valid CSV"),
        ("Photo Details.csv", "imgName,originalCreationDate\na.jpg,6/4/2022 13:11\n", "6/4/2022"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_broken_sidecar_is_refused_with_its_cause(read, name, content, reason):
    with pytest.raises(Unreadable, match=reason):
        read(name, content)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8-sig", "utf-16"])
def test_a_list_reads_the_same_however_a_spreadsheet_encoded_it(read, encoding):
    assert read("Photo Details.csv", DETAILS.encode(encoding)) == read("Photo Details.csv", DETAILS)


def test_a_huge_file_is_refused_if_a_sidecar_and_otherwise_ignored(tmp_path):
    for name in ("a.jpg.json", "dump.json", "dump.csv"):
        (tmp_path / name).touch()
        os.truncate(tmp_path / name, 1 << 27)
    assert read_sidecar(str(tmp_path / "dump.json")) is read_sidecar(str(tmp_path / "dump.csv")) is None
    with pytest.raises(Unreadable, match="limit of 4 MB"):
        read_sidecar(str(tmp_path / "a.jpg.json"))


def test_a_missing_file_is_an_error_of_the_system(tmp_path):
    with pytest.raises(FileNotFoundError):
        read_sidecar(str(tmp_path / "a.jpg.json"))


@pytest.mark.parametrize(
    "content",
    [
        DETAILS,
        "\ufeff" + DETAILS.replace("\n", "\r\n"),
        DETAILS.replace("\n", "\r"),
        DETAILS.replace(",", ";").replace(";2022", ",2022").replace(" ", "\xa0"),
        "\n" + DETAILS.replace("imgName", "IMGNAME").replace("yes", "YES").replace(" PM", "\u202fpm") + ",,,\n",
    ],
)
def test_icloud_details_read_the_same_however_saved(read, content):
    assert read("Photos/photo details-1.CSV", content).entries == (
        Entry("Café.JPG", Claims((Stamp("icloud", "2022-06-04T13:11:00", utc=True),), favourite=True)),
        Entry("B.JPG", Claims(), left_out=True),
    )


@pytest.mark.parametrize("header", ["imgName", "\ufeffImages", "Bilder"])
def test_icloud_album(read, header):
    sidecar = read("Albums/Jardin d'e\u0301te\u0301.csv", f"{header}\r\na.jpg\r\nyou, me.jpg")
    assert sidecar.album == Album("Jardin d'été")
    assert [entry.name for entry in sidecar.entries] == ["a.jpg", "you, me.jpg"]


def test_an_xmp_sidecars_date_is_named_as_such(read):
    (entry,) = read("a.XMP", makers.xmp(taken="1987-09-01T08:30:00", title="School")).entries
    assert (entry.claims.stamps, entry.claims.title) == ((Stamp("xmp_sidecar", "1987-09-01T08:30:00"),), "School")


KEYS = ["title", "photoTakenTime", "timestamp", "geoData", "latitude", "longitude", "people", "name", "albumData"]
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(exclude_categories=()), max_size=4),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(KEYS), inner),
    max_leaves=8,
)


@PROPERTY
@given(st.dictionaries(st.sampled_from(KEYS), VALUES))
def test_any_json_gives_storable_text_or_nothing(read, about):
    sidecar = read("x.json", about)
    if sidecar:
        words = [sidecar.album.title] if sidecar.album else []
        words += [word for entry in sidecar.entries for word in (entry.name, *entry.claims.people)]
        assert b"\0" not in "".join(words).encode()
