from ingest.describe import describe
from ingest.record import Album, Claims, Facts, Outside, Source, Stamp

BERLIN, NEW_YORK, TOKYO, LIMA = (52.52, 13.405), (40.758, -73.9855), (35.6812, 139.7671), (-12.05, -77.04)


def photo(claims=None, **outside):
    return Source(
        "/p/a.jpg", 1, 1.6e9, "a", Facts("photo", "image/jpeg", 40, 30, claims or Claims()), Outside(**outside)
    )


def test_positions_rank_sidecar_then_export_then_file_then_the_exports_copy_of_it():
    own, export = Claims(position=TOKYO), Claims(position=NEW_YORK)
    assert describe([photo(own, xmp=Claims(position=BERLIN), export=export)]).position == BERLIN
    assert describe([photo(own), photo(export=export)]).position == NEW_YORK
    assert describe([photo(own, xmp=Claims(), fallback_position=LIMA)]).position == TOKYO
    assert describe([photo(fallback_position=LIMA)]).place.country_code == "PE"
    assert describe([photo()]).place is None


def test_the_owners_position_decides_place_and_zone():
    claims = Claims((Stamp("gps", "2021-06-24T01:51:37", utc=True),), position=TOKYO)
    described = describe([photo(claims)], NEW_YORK)
    assert (described.place.country_code, described.taken_at.isoformat()) == ("US", "2021-06-23T21:51:37-04:00")


def test_a_sidecar_overrides_the_words_it_has_and_the_file_supplies_the_rest():
    own = Claims(title="Scan", description="Flatbed", tags=("Café", "sea"), people=("Ana",))
    export = Claims(description="Supper", people=("Ben", "ana"), favourite=True)
    described = describe([photo(own, xmp=Claims(tags=("cafe\u0301",)), export=export)])
    assert (described.title, described.description, described.favourite) == ("Scan", "Supper", True)
    assert (len(described.tags), described.people) == (2, ("Ben", "ana"))
    assert describe([photo(own, xmp=Claims(description="School"), export=export)]).description == "School"


def test_an_item_has_the_albums_of_all_copies_and_the_shape_of_the_main_one():
    facts = Facts("video", "video/mp4", 16, 9, duration_seconds=2.0)
    clip = Source("/p/a.mp4", 9, 1.6e9, "b", facts, Outside(albums=(Album("Trip", location="Como"), Album("Best"))))
    described = describe([photo(albums=(Album("Trip", "With Ana"),)), clip])
    assert described.albums == (Album("Best"), Album("Trip", "With Ana", "Como"))
    assert (described.kind, described.width, described.height, described.duration_seconds) == ("photo", 40, 30, None)
