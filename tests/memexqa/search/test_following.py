"""What is kept up to date change by change equals what a new process works out, and what the listings say."""

import random
from datetime import date, datetime, timedelta

import numpy as np
import pytest
from sqlalchemy import delete, insert, select

from ingest.record import Album
from memexqa import Library
from memexqa.catalog.changes import log_changes
from memexqa.catalog.schema import contents, detections, items, listings
from memexqa.indexing.derived import snapshot as snapshots
from memexqa.library.browsing import Scope
from memexqa.search import plan
from tests.album import LEEDS, LISBON, OSAKA

WHERE = ("latitude", "longitude", "city", "region", "country", "country_code")
PLACES = [
    *[(*LEEDS, "Leeds", "England", "United Kingdom", "GB")] * 4,
    (*LISBON, "Lisbon", "Lisbon", "Portugal", "PT"),
    (*OSAKA, "Osaka", "Osaka", "Japan", "JP"),
    (30.0, -40.0, None, None, None, None),
    *[(None,) * 6] * 3,
]
ARRAYS = ("visible", "moments", "days", "hours", "guessed", "videos", "favourites", "latitudes", "lengths")
CONDITIONS = {
    plan.During("", date(2020, 2, 1), date(2020, 4, 1)): lambda row: "2020-02-01" <= str(row.day) <= "2020-04-01",
    plan.During("", yearly=((12, 31), (2, 29))): lambda row: (
        (row.day.month, row.day.day) == (12, 31) or row.day.month < 3
    ),
    plan.During("", weekdays=(0, 5)): lambda row: row.day.weekday() in (0, 5),
    plan.During("", hours=(23, 2)): lambda row: row.taken_at.hour in (23, 0, 1),
    plan.Labelled("person", "", ("Ivo", "May")): lambda row: bool({"Ivo", "May"} & set(row.people)),
    plan.Labelled("album", "", ("Ivo",)): lambda row: Album("Ivo") in row.albums,
    plan.Labelled("folder", "", ("Scans",)): lambda row: "Scans" in row.folders,
    plan.OfKind("video"): lambda row: row.kind == "video",
    plan.Not(plan.Favourite()): lambda row: not row.favourite,
}


def listing(chance, item_id):
    # Times crowd around midnight, over which a place may be borrowed too.
    taken = datetime(2020, chance.randint(1, 6), 1) + timedelta(chance.randint(0, 1), chance.randint(-5, 5) * 3000)
    taken += timedelta(microseconds=chance.choice([0, 0, 500]))
    return dict(zip(WHERE, chance.choice(PLACES), strict=True)) | {
        "item_id": item_id,
        "hash": f"{item_id:064}",
        "files": [chance.choice(["/a.jpg"] * 9 + ["/Screenshots/a.png"])],
        "kind": chance.choice(["photo", "video"]),
        "taken_at": taken,
        "day": taken.date(),
        "date_source": chance.choice(["exif"] * 7 + ["modified"]),
        "description": chance.choice([None, None, "A day in Lisbon"]),
        "people": chance.sample(["Ivo", "May", "Rose", f"Guest {item_id}"], chance.randint(0, 2)),
        "albums": [Album(title) for title in chance.choices(["Ivo", f"Roll {item_id % 9}"], k=chance.randint(0, 2))],
        "folders": [chance.choice(["Scans", "Pictures"])],
        "favourite": chance.random() < 0.2,
        "hidden": chance.random() < 0.1,
        "digest": 0,
        "media_type": "image/jpeg",
        "width": 4,
        "height": 3,
        "tags": [],
    }


def change(library, chance, added, edited=0, removed=0):
    with library._core.database.writing() as connection:
        old = chance.sample(sorted(connection.scalars(select(items.c.id))), edited + removed)
        uids = [{"uid": chance.randbytes(16).hex()} for _ in range(added)]
        new = [connection.scalar(insert(items).returning(items.c.id), uid) for uid in uids]
        connection.execute(delete(listings).where(listings.c.item_id.in_(old)))
        for item_id in new:
            connection.execute(insert(contents), {"hash": f"{item_id:064}", "item_id": item_id})
        for item_id in [*new, *old[:edited]]:
            key = {"hash": f"{item_id:064}"}
            scores = {name: chance.choice([0.3, 0.7, 0.9]) for name in chance.sample(["apple", "banana", "sky"], 1)}
            connection.execute(delete(detections).filter_by(**key))
            connection.execute(
                insert(detections).values(**key, modality="visual", model="", background=b"", scores=scores)
            )
            connection.execute(insert(listings), listing(chance, item_id))
        log_changes(connection, [*new, *old])


def arrays(snapshot):
    return {name: getattr(snapshot, name).tobytes() for name in ARRAYS}


def state(library):
    with library._core.view() as view:
        snapshot, names = view.snapshot, view.names
        travels = plan.InPlace("Lisbon", ("PT",)), plan.InPlace("", near=LEEDS), plan.AtHome(), plan.Away(abroad=True)
        return arrays(snapshot) | {
            "places": [snapshot.localities[town] for town in view.whereabouts],
            "total lengths": snapshot.total_lengths.tolist(),
            "captions": sorted(snapshot.postings("caption", "lisbon")[0]),
            "names": (names.people, names.albums, names.folders, names.places, names.southern),
            "towns": {town.name: (town.size, town.cover, *np.round(town.position, 9)) for town in view.towns.values()},
            "lenders": view.lenders.tolist(),
            "trips": view.trip_numbers.tolist(),
            "travels": [view.run(node).probability.tolist() for node in travels],
            "concepts": library.browse.concepts(),
            "browsing": (library.homes(), library.browse.trips(), library.browse.places(), library.albums.all()),
        }


@pytest.mark.parametrize("seed", range(3))
def test_following_changes_gives_what_starting_afresh_does(library, monkeypatch, seed):
    monkeypatch.setattr(snapshots, "LONGEST_TAIL", 16)
    chance, earlier = random.Random(seed), []
    change(library, chance, 70)
    for _ in range(14):
        for _ in range(chance.randint(1, 2)):  # so that some snapshots pass without anything being derived from them
            change(library, chance, *chance.choice([(1, 0, 0), (3, 0, 0), (0, 1, 0), (0, 0, 1), (1, 3, 2)]))
            with library._core.view() as view:
                earlier.append((view.snapshot, arrays(view.snapshot)))
        followed = state(library)
        with Library(library.path) as fresh:
            assert followed == state(fresh)
    assert all(followed["browsing"]) and len(followed["concepts"]) > 1
    assert all(arrays(snapshot) == then for snapshot, then in earlier)


def test_a_new_item_copies_no_array_and_reads_only_itself(library):
    chance = random.Random(0)
    change(library, chance, 40)
    with library._core.view() as view:
        before = view.snapshot
    change(library, chance, 1)
    with library._core.view() as view:
        assert all(np.shares_memory(getattr(before, name), getattr(view.snapshot, name)) for name in ARRAYS)
        assert view.snapshot.parts[1:] == before.parts and len(view.snapshot.parts[0].piece.touched) == 1


def test_a_view_that_is_left_behind_keeps_its_own_answers(library):
    chance = random.Random(1)
    change(library, chance, 60)
    with Library(library.path) as other, other._core.view() as view:
        lenders, trips = view.lenders.tolist(), view.timeline.trips
    with library._core.view() as old:
        change(library, chance, 5, 20, 5)
        assert state(library)["lenders"][: len(lenders)] != lenders
        assert (old.lenders.tolist(), old.timeline.trips) == (lenders, trips)


def test_conditions_and_pages_agree_with_the_listings(library):
    chance = random.Random(2)
    change(library, chance, 90)
    library.browse.months()
    change(library, chance, 5, 20, 10)
    with library._core.view() as view:
        rows = view.connection.execute(select(listings, items.c.uid).join_from(listings, items)).all()
        for node, holds in CONDITIONS.items():
            wanted = sorted(row.item_id for row in rows if holds(row) and not row.hidden)
            assert wanted and np.flatnonzero(view.run(node).passes).tolist() == wanted, node
    for hidden in (False, True):
        pages = [library.browse.tiles(Scope(hidden=hidden), limit=4)]
        while pages[-1].next:
            pages.append(library.browse.tiles(Scope(hidden=hidden), limit=4, cursor=pages[-1].next))
        newest = sorted((row for row in rows if row.hidden == hidden), key=lambda row: (row.taken_at, row.item_id))
        assert [tile.id for page in pages for tile in page.tiles] == [row.uid for row in reversed(newest)]
