import re

import numpy as np
import pytest
import shapely

from server import create_app
from tests.album import LEEDS, LISBON, shot


@pytest.fixture(scope="module")
def get(family):
    client = create_app(family).test_client()
    client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {family.access.new_token('browsing')}"

    def get(route, **query):
        reply = client.get(f"/api/v1/{route}", query_string=query)
        assert reply.status_code == 200, reply.json
        return reply.json

    yield get
    family.access.revoke("browsing")


def days(page):
    return [tile["taken_at"][:10] for tile in page["tiles"]]


def test_the_months_and_their_pages_hold_every_item_newest_first(get, family):
    counted, seen = get("timeline/months"), []
    for month in counted["months"]:
        tiles = get("timeline", month=month["month"])["tiles"]
        assert len(tiles) == month["count"]
        seen += [tile["id"] for tile in tiles]
    assert seen == [item.id for item in family.items()]
    assert counted["total"] == len(seen)


def test_pages_neither_skip_nor_repeat_while_items_arrive(library, photos):
    for _ in range(5):
        shot(photos)  # all in the same second
    library.add(photos)
    expected, page = {item.id for item in library.items()}, library.browse.tiles(limit=2)
    shot(photos, "2024-01-01T10:00")
    library.add(photos)
    seen = list(page.tiles)
    while page.next:
        seen += (page := library.browse.tiles(limit=2, cursor=page.next)).tiles
    assert sorted(tile.id for tile in seen) == sorted(expected)


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({"person": "May"}, ["2022-03-06", "2021-07-20", "2021-04-11"]),
        ({"person": "May", "country": "Portugal"}, ["2022-03-06", "2021-04-11"]),
        ({"city": "Osaka"}, ["2021-10-15", "2021-10-08"]),
        ({"concept": "bananas"}, ["2021-10-08", "2021-04-11"]),
        ({"first": "2021-07-20", "last": "2021-07-22"}, ["2021-07-22", "2021-07-20"]),
        ({"box": "30,130,40,-170"}, ["2021-10-15", "2021-10-08"]),
        ({"kind": "video"}, []),
        ({"hidden": "true"}, []),
    ],
)
def test_the_timeline_narrows_to_a_filter(get, filters, expected):
    assert days(get("timeline", **filters)) == expected
    assert get("timeline/months", **filters)["total"] == len(expected)


def test_each_group_lists_as_many_items_as_it_claims_with_its_cover(get):
    groups = [
        *((trip, {"trip": trip["id"]}) for trip in get("trips")["trips"]),
        *((town, {"city": town["city"]}) for town in get("places")["places"]),
        *((concept, {"concept": concept["name"]}) for concept in get("concepts")["concepts"]),
        *((point, {"box": point["box"]}) for point in get("map", cell=5)["points"]),
    ]
    assert {name for _, filters in groups for name in filters} == {"trip", "city", "concept", "box"}
    for group, filters in groups:
        ids = [tile["id"] for tile in get("timeline", **filters)["tiles"]]
        assert (len(ids), group["cover"] in ids) == (group["count"], True), filters


def test_a_trip_is_named_for_its_towns(get):
    trip = get("trips")["trips"][-1]
    assert (trip["name"], trip["first"], trip["last"]) == ("Lisbon and Sintra", "2021-04-10", "2021-04-13")
    assert trip["countries"] == ["Portugal"]


@pytest.mark.parametrize(
    ("typed", "first"),
    [("ro", "Rose Adler"), ("ADL", "Rose Adler"), ("rose a", "Rose Adler"), ("ōsa", "Osaka"), ("ban", "banana")],
)
def test_any_word_of_a_name_is_completed(get, typed, first):
    assert get("completions", q=typed)["completions"][0]["name"] == first
    assert get("completions", q=f"x{typed}")["completions"] == []


def test_on_this_day_goes_back_through_the_years(get):
    years = get("memories", day="2023-04-02")["years"]
    assert [(year["day"], year["count"]) for year in years] == [("2022-04-02", 1), ("2021-04-02", 1)]
    assert get("memories", day="2021-04-02")["years"] == []


def test_a_hidden_item_is_in_no_view_but_its_own(client, library, photos):
    shot(photos, at=LEEDS)
    secret = shot(photos, "2020-02-29T10:00", "red", LISBON, people=["Zed"])
    library.add(photos)
    hidden = library.item_at(secret).id
    library.albums.create("Keep", [hidden])
    views = ["timeline", "map", "places", "concepts", "albums", "memories?day=2021-02-28"]
    assert all(hidden in client.get(f"/api/v1/{view}").text for view in views)
    library.correct(hidden, hidden=True)
    assert not any(hidden in client.get(f"/api/v1/{view}").text for view in views)
    assert client.get("/api/v1/completions?q=zed").json["completions"] == []
    assert days(client.get("/api/v1/timeline?hidden=true").json) == ["2020-02-29"]


@pytest.mark.parametrize(("point", "land"), [((380, 70), True), ((256, 154), False)], ids=["Australia", "ocean"])
def test_a_map_tile_has_land_where_there_is_some(get, point, land):
    rings = [np.array(ring.split(), float) for ring in re.findall("M(.*?)Z", get("map/outlines/1/1/1")["path"])]
    assert any(shapely.contains_xy(shapely.Polygon(ring.reshape(-1, 2)), *point) for ring in rings) == land
