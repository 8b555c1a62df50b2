"""What the rest of the product relies on, whichever database it has."""

import os
import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import date

import pytest
from sqlalchemy import exc, extract, func, insert, select, tuple_

from memexqa import Library
from memexqa.catalog import database as databases
from memexqa.catalog.changes import latest_change, log_changes
from memexqa.catalog.identity import new_items
from memexqa.catalog.schema import changes, items, jobs
from memexqa.catalog.schema.talk import facts
from memexqa.catalog.settings import read_setting, write_setting
from memexqa.catalog.store import Store
from memexqa.errors import NotFound, Unavailable
from tests.makers import photo, xmp
from tests.memexqa.indexing.scenes import found, plain, posix, skipped

pytestmark = pytest.mark.both_databases

HAN = tuple(map(chr, range(0x4E00, 0x9000)))


@pytest.fixture
def database(tmp_path):
    with closing(Store(tmp_path / "library").database) as opened:
        yield opened


def noise(length, letters=HAN):
    """Text that a database cannot compress to fit."""
    return "".join(random.Random(length).choices(letters, k=length))


def test_a_reader_keeps_its_view_and_holds_up_no_writer(database):
    with database.reading() as reader:
        assert read_setting(reader, "a") is None
        with database.writing() as writer:
            write_setting(writer, "a", "1")
        assert read_setting(reader, "a") is None
    with database.reading() as reader:
        assert read_setting(reader, "a") == "1"


def test_writers_take_turns_so_a_follower_of_the_log_misses_nothing(database):
    def write(_):
        with database.writing() as connection:
            count = int(read_setting(connection, "count") or 0)
            log_changes(connection, new_items(connection, 1))
            write_setting(connection, "count", str(count + 1))

    followed = [0]
    with ThreadPoolExecutor(4) as pool:
        writes, finished = [pool.submit(write, n) for n in range(40)], False
        while not finished:
            finished = all(each.done() for each in writes)
            with database.reading() as connection:
                followed += sorted(
                    connection.scalars(select(changes.c.sequence).where(changes.c.sequence > followed[-1]))
                )

    with database.reading() as connection:
        assert (read_setting(connection, "count"), followed) == ("40", list(range(41)))


def test_a_transaction_that_fails_leaves_nothing_and_frees_the_lock(database):
    with pytest.raises(exc.IntegrityError), database.writing() as connection:
        log_changes(connection, [new_items(connection, 1)[0], 99])
    with database.erasing(hasty=True) as connection:
        assert (latest_change(connection), connection.execute(select(items)).all()) == (0, [])


def test_a_writer_that_waits_too_long_says_so_and_a_search_does_not_wait(stand_in, tmp_path, monkeypatch):
    monkeypatch.setattr(databases, "WAIT_FOR_WRITER_SECONDS", 0.05)
    with Library(tmp_path / "library") as library:
        with library._core.database.writing():
            library.search_log.record("lost", 0)
            with pytest.raises(Unavailable, match="locked"):
                library.set_home("Leeds")
        library.search_log.record("kept", 0)
        assert library.search_log.state().searches == 1


def test_queries_mean_the_same(database):
    names = ["Zoë", "zed", "Émile", "adam", "Bob", "写真", "😀", "～"]
    people = [
        {"name": name, "relation": None if n % 2 else name, "born": date(2000, 1, 1)} for n, name in enumerate(names)
    ]
    job = {"stage": "s", "version": "", "attempts": 2**40, "priority": 1}
    with database.writing() as connection:
        connection.execute(insert(facts), people)
        connection.execute(insert(jobs), [job | {"hash": "a" * 100}, job | {"hash": "b", "priority": 2}])

        def got(query):
            return connection.scalars(query).all()

        assert got(select(facts.c.name).order_by(facts.c.name)) == sorted(names)
        relations = [None] * 4 + sorted(names[::2])
        assert got(select(facts.c.relation).order_by(facts.c.relation)) == relations
        assert got(select(said := facts.c.relation.label("said")).order_by(said.desc())) == relations[::-1]
        numbers = select(func.sum(jobs.c.attempts), func.avg(jobs.c.priority), func.count())
        assert repr(tuple(connection.execute(numbers).one())) == repr((2**41, 1.5, 2))
        assert repr(got(select(extract("dow", facts.c.born)).limit(1))) == "[6]"
        for wanted in ([], ["Bob"], ["adam", "Zoë", "a\0b", "NULL", '{"}']):  # the same statement, compiled once
            assert set(got(select(facts.c.name).where(facts.c.name.in_(wanted)))) == set(wanted) & set(names)
            assert set(got(select(facts.c.name).where(~facts.c.name.in_(wanted)))) == set(names) - set(wanted)
        assert got(select(jobs.c.hash).where(tuple_(jobs.c.stage, jobs.c.priority).in_([("s", 2)]))) == ["b"]


@pytest.mark.parametrize("name", ["a\0b", "x" * 5000], ids=["NUL", "long"])
def test_an_impossible_id_is_not_found(library, name):
    for find in (library.item, library.conversation):
        with pytest.raises(NotFound):
            find(name)


def test_names_longer_than_an_index_can_hold_are_kept_and_found(library, photos):
    name = noise(1800)
    photo(photos / "a.jpg", picture=plain("red")).with_suffix(".xmp").write_bytes(xmp(people=[name, f"{name}x"]))
    library.add(photos)
    (item,) = library.items()

    library.reject(lesson := noise(1900), item.id)
    library.search_log.click(lesson, item.id)

    assert (item.people, library.people.person(name).count) == ([name, f"{name}x"], 1)
    assert ([known.name for known in library.lessons()], found(library, "red")) == ([lesson], ["a.jpg"])
    library.forget(lesson)
    assert library.lessons() == []


@posix
def test_a_folder_too_deep_for_the_database_holds_up_no_other(library, photos, database_kind):
    if os.pathconf(photos, "PC_PATH_MAX") < 4000:
        pytest.skip("paths cannot be that long here")
    photo(photos.joinpath(*(noise(200 + n, "abcdefghijklmnopqrstuvwxyz0123456789") for n in range(16)), "deep.jpg"))
    photo(photos / "near.jpg", picture=plain("red"))

    library.add(photos)

    reasons = ["too long" in reason for reason in skipped(library).values()]
    assert (library.status().items, reasons) == {"sqlite": (2, []), "postgresql": (1, [True])}[database_kind]


def test_what_is_erased_is_purged_once_no_reader_needs_it(library, monkeypatch):
    monkeypatch.setattr(databases, "WAIT_FOR_READERS_SECONDS", 0)
    library.search_log.record("a secret", 0)
    with library._core.database.reading() as connection, pytest.raises(Unavailable, match="traces"):
        latest_change(connection)
        library.search_log.clear()
    library.search_log.clear()
    library.people.erase()
    assert library.search_log.state().searches == 0
