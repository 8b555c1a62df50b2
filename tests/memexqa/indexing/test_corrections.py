import json
from datetime import date

import pytest

from memexqa.errors import BadInput, NotFound
from tests.makers import photo, xmp
from tests.memexqa.indexing.scenes import found, plain

LISBON = (38.72, -9.14)


def test_corrections_outrank_the_files_and_survive_their_changes(library, photos, command):
    path = photo(photos / "a.jpg", at=LISBON, description="picnic")
    library.add(photos)

    command("correct", path, "--date", "1987-09-01", "--place", "Kyoto", "--caption", "temple")
    photo(path, at=LISBON, description="lunch")
    path.with_suffix(".xmp").write_bytes(xmp(taken="2011-01-01T10:00:00"))
    library.add(photos)

    item = library.item_at(path)
    assert (item.taken_at, item.date_source) == ("1987-09-01T12:00:00+09:00", "owner")
    assert (item.place.city, item.description) == ("Kyoto", "temple")
    assert (found(library, "temple in Kyoto in 1987"), found(library, "in Lisbon")) == (["a.jpg"], [])

    item = library.correct(item.id, taken_at=None, place=None, description=None)
    assert (item.taken_at, item.place.city, item.description) == ("2011-01-01T10:00:00+00:00", "Lisbon", "lunch")

    wrong = [
        *({"taken_at": value} for value in ("yesterday", "2023-02-30", "0001-01-01", "9999-12-31", "", 5)),
        *({"place": value} for value in ("Nowhereville-on-Sea", "91, 0", "", "1e999, 0", "\udce9\0")),
        *({"description": value} for value in (5, "x" * 10_001, "\udce9")),
        {"hidden": "yes"},
        {"colour": "red"},
    ]
    for fields in wrong:
        with pytest.raises(BadInput):
            library.correct(item.id, **{"description": "half done"} | fields)
    assert library.item(item.id) == item
    with pytest.raises(NotFound):
        library.correct("\udce9", hidden=True)


def test_a_hidden_item_is_in_no_list_count_search_answer_or_feed(library, photos, command):
    about = {"picture": plain("red"), "at": LISBON, "people": ["Maya"]}
    photo(photos / "shown.jpg", taken="2019-04-12T10:00:00", **about)
    secret = photo(photos / "secret.jpg", taken="2023-09-02T10:00:00", description="surprise", **about)
    library.add(photos)
    item_id, cursor = library.item_at(secret).id, library.changes().cursor
    assert library.ask("When did I last see Maya?").value == date(2023, 9, 2)

    command("hide", secret)
    secret.rename(photos / "moved.jpg")
    library.add(photos)

    assert (library.status().items, len(list(library.items()))) == (1, 1)
    assert [found(library, query) for query in ("red", "Maya", "in Lisbon", "NOT blue")] == [["shown.jpg"]] * 4
    assert found(library, "surprise") == found(library, "in 2023") == []
    assert len(library.search("surprise", cutoff=False).results) == 1
    assert library.ask("When did I last see Maya?").value == date(2019, 4, 12)
    assert library.ask("How many photos of Maya?").value == 1
    assert [(change.id, change.item) for change in library.changes(cursor).changes] == [(item_id, None)]
    assert [change.item.path for change in library.changes().changes if change.item] == [str(photos / "shown.jpg")]

    assert json.loads(command("unhide", item_id, "--json").stdout)["hidden"] is False
    assert found(library, "surprise") == ["moved.jpg"]


def test_home_can_change_over_the_years(library):
    library.set_home("Leeds")
    library.set_home("Porto", date(2021, 9, 1))
    homes = library.set_home("Lisbon", date(2021, 9, 1))
    assert [(home.city, home.since) for home in homes] == [("Leeds", None), ("Lisbon", date(2021, 9, 1))]

    with pytest.raises(BadInput):
        library.set_home("Nowhereville-on-Sea")
    with pytest.raises(NotFound):
        library.set_home(None, date(2000, 1, 1))
    assert [home.city for home in library.set_home(None, date(2021, 9, 1))] == ["Leeds"]
