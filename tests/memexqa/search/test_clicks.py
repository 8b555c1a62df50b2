import json
import shutil
import sqlite3
from contextlib import closing
from datetime import timedelta
from pathlib import Path
from types import SimpleNamespace

import pytest
from PIL import Image
from sqlalchemy import event

from memexqa import Library
from memexqa.catalog import searches
from memexqa.errors import BadInput, NotFound
from memexqa.indexing import query_tuning
from memexqa.replies.search_log import Click
from memexqa.search.clicks import recalling
from tests import makers
from tests.stand_in import COLOURS, Colours
from vqe.calibration import SURE
from vqe.queries import paraphrases, tuning
from vqe.queries.network import DEFAULT_NETWORK, KINDS

OTHER_NETWORK = next(kind for kind in KINDS if kind != DEFAULT_NETWORK)


@pytest.fixture(scope="module")
def indexed(tmp_path_factory):
    """Four photos of each colour. The owner's cabin is green."""
    folder = tmp_path_factory.mktemp("clicks")
    for colour in ("green", "red", "yellow", "blue"):
        for n in range(4):
            picture = Image.new("RGB", (64 + 8 * n, 64), COLOURS[colour])
            makers.photo(folder / "photos" / f"{colour}{n}.jpg", picture=picture, taken=f"202{n}-06-01T12:00:00")
    with Library(folder / "library", model=Colours()) as opened:
        opened.add(folder / "photos", quick=True)
    return folder


@pytest.fixture
def library(indexed, stand_in, tmp_path):
    with Library(shutil.copytree(indexed / "library", tmp_path / "library")) as opened:
        yield opened


@pytest.fixture
def ids(library):
    """By names such as `green0`."""
    return {Path(item.path).stem: item.id for item in library.items()}


@pytest.fixture
def cabin(library, ids):
    for name in ("green0", "green1"):
        library.search_log.click("the cabin", ids[name], rank=2)
    return {ids[f"green{n}"] for n in range(4)}


@pytest.fixture
def tunings(monkeypatch):
    """The pairs of each fine-tuning, which changes nothing and is harmless."""
    seen = []
    monkeypatch.setattr(tuning, "fine_tune", lambda base, pairs: seen.append(pairs) or tuning.Tuned(base, 0.5, 0.5))
    return seen


def found(library, query):
    return {result.id for result in library.search(query).results}


def logged(library):
    return [entry.query for entry in library.search_log.entries()]


def test_searches_and_their_clicks_are_logged(library, ids):
    library.search("red")
    library.search("blue")
    for _ in range(2):
        library.search_log.click("red", ids["red1"], rank=3)
    blue, red = library.search_log.entries()
    assert (blue.query, blue.clicks) == ("blue", [])
    assert (red.query, red.total, red.clicks) == ("red", 4, [Click(ids["red1"], 3)])
    assert [record["query"] for record in library.export() if record["type"] == "search"] == ["red", "blue"]


def test_a_query_that_is_searched_as_it_is_typed_is_logged_once(library, monkeypatch):
    monkeypatch.setattr(searches, "STILL_TYPING", timedelta(days=1))
    for typed in ("r", "re", "red", "re", "r", "b", "blue"):
        library.search_log.record(typed, 0)
    assert logged(library) == ["blue", "red"]
    monkeypatch.setattr(searches, "STILL_TYPING", timedelta(0))
    library.search_log.record("blue sky", 0)
    assert logged(library) == ["blue sky", "blue", "red"]


def test_old_searches_go_unless_they_led_to_a_click(library, ids, monkeypatch):
    monkeypatch.setattr(searches, "KEPT_SEARCHES", 2)
    library.search_log.click("red", ids["red0"])
    for query in ("one", "two", "three", "four"):
        library.search_log.record(query, 0)
    assert logged(library) == ["four", "three", "red"]


@pytest.mark.sqlite
def test_a_search_does_not_wait_for_a_busy_library(library, ids):
    with closing(sqlite3.connect(library.path / "catalog.sqlite", isolation_level=None)) as writer:
        writer.execute("BEGIN IMMEDIATE")
        assert len(found(library, "red")) == 4
    assert logged(library) == []
    with library._core.database.reading() as connection:
        settings = [connection.exec_driver_sql(f"PRAGMA {name}").scalar() for name in ("busy_timeout", "synchronous")]
    assert settings == [60_000, 2]


@pytest.mark.parametrize("fault", ["query_only = ON", "max_page_count = 1"], ids=["read-only", "full"])
@pytest.mark.sqlite
def test_a_search_works_where_nothing_can_be_written(library, ids, fault):
    event.listen(library._core.database.engine, "checkout", lambda raw, *_: raw.execute(f"PRAGMA {fault}"))
    for letter in "abcdefghijklmnopqrstuvwxyz" * 3:
        library.search_log.record(letter * 2000, 0)
    assert len(logged(library)) < 78
    assert len(found(library, "red")) == 4


def test_nothing_is_recorded_or_learned_while_the_log_is_off(library, ids):
    library.search_log.set_enabled(False)
    library.search("red")
    for name in ("green0", "green1"):
        library.search_log.click("the cabin", ids[name])
    state = library.search_log.state()
    assert (state.enabled, state.searches, state.clicks, state.learned) == (False, 0, 0, [])


def test_a_bad_click_is_refused(library, ids):
    with pytest.raises(NotFound):
        library.search_log.click("red", "nothing")
    with pytest.raises(BadInput, match="counted from 1"):
        library.search_log.click("red", ids["red0"], rank=0)
    assert logged(library) == []


def test_one_click_teaches_nothing(library, ids):
    library.search_log.click("the cabin", ids["green0"])
    assert found(library, "the cabin") == set()


def test_after_two_clicks_a_query_and_its_paraphrases_find_the_rest(library, ids, cabin, monkeypatch):
    encode = (encoder := type(Colours().text_encoder())).encode
    monkeypatch.setattr(encoder, "encode", lambda self, text: encode(self, text.replace("cottage", "cabin")))
    for query in ("the cabin", "photos of our cabins", "cottage"):
        assert found(library, query) == cabin
    assert found(library, "cabin in 2023") == {ids["green3"]}
    assert found(library, "the garage") == set()
    assert library.search_log.state().learned == ["cabin"]


def test_clicks_never_make_an_answer_sure(library, cabin):
    assert all(result.score < SURE for result in library.search("the cabin").results)


def test_a_near_word_that_suits_other_pictures_is_no_paraphrase(library, ids):
    for name in ("green0", "green1"):
        library.search_log.click("green and grey", ids[name])
    assert found(library, "grey and blue").isdisjoint(ids[f"green{n}"] for n in range(4))


def test_a_narrower_query_is_no_paraphrase(library, ids, monkeypatch):
    monkeypatch.setattr(paraphrases, "LEAST_COSINE", -1)
    monkeypatch.setattr(recalling, "SLACK", 1000)
    for name in ("red0", "red1"):
        library.search_log.click("green", ids[name])
    assert ids["red2"] in found(library, "blue")
    assert ids["red2"] not in found(library, "green blue")


def test_a_hidden_photo_stays_hidden_though_it_was_opened(library, ids, cabin):
    library.correct(ids["green0"], hidden=True)
    assert found(library, "the cabin") == cabin - {ids["green0"]}


def test_clearing_forgets_the_log_and_all_that_was_learned(library, cabin, tunings):
    library.search_log.learn()
    library.search_log.clear()
    assert not any(b"cabin" in path.read_bytes().replace(b"log cabin", b"") for path in library.path.glob("catalog.*"))
    state = library.search_log.state()
    assert (state.searches, state.clicks, state.learned, state.tuned) == (0, 0, [], False)
    assert found(library, "the cabin") == set()


@pytest.mark.sqlite
def test_clearing_leaves_nothing_of_what_later_learning_replaced(library, cabin, monkeypatch):
    for weights in (b"learned first" * 9000, b"later"):
        network = SimpleNamespace(to_bytes=weights.strip)
        monkeypatch.setattr(tuning, "fine_tune", lambda *_, network=network: tuning.Tuned(network, 0.5, 0.5))
        library.search_log.learn()
    library.search_log.clear()
    assert not any(b"learned first" in path.read_bytes() for path in library.path.glob("catalog.*"))


def test_indexing_fine_tunes_the_network(library, cabin):
    library.add()
    assert library.search_log.state().tuned


def test_tuning_runs_once_for_the_same_clicks_and_again_for_the_other_network(library, ids, cabin, tunings):
    database = library._core.database
    assert query_tuning.tune_if_due(database).kept
    assert [(pair.query, "green wall" in pair.labels) for pair in tunings[0]] == [("cabin", True)]
    library.search_log.click("red", ids["red0"])
    assert query_tuning.tune_if_due(database) is None
    library.search_log.set_network(OTHER_NETWORK)
    assert not library.search_log.state().tuned
    assert query_tuning.tune_if_due(database).kept
    with database.reading() as connection:
        assert not query_tuning.is_due(connection)


def test_harmful_tuning_is_not_kept(library, cabin, monkeypatch):
    monkeypatch.setattr(tuning, "fine_tune", lambda base, _: tuning.Tuned(base, 0.5, 0.4))
    assert not library.search_log.learn().kept
    assert not library.search_log.state().tuned


def test_a_log_cleared_during_tuning_stays_forgotten(library, cabin, monkeypatch):
    monkeypatch.setattr(tuning, "fine_tune", lambda base, _: library.search_log.clear() or tuning.Tuned(base, 0.5, 0.5))
    library.search_log.learn()
    assert not library.search_log.state().tuned


def test_another_systems_log_names_photos_in_its_own_ways(library, ids, tunings, tmp_path):
    rows = [
        r"ann,lunch,C:\Users\ann\Pictures\YELLOW0.JPG,0,",
        "bo,Lunch,https://example.com/full/yellow%31.jpg?size=2,1,",
        f"cy,lunch,{ids['yellow2']},2,",
        "cy,lunch,red0,30,",  # the thirty-first, as this log counts from 0
        "cy,lunch,lost.jpg,3,",
        *(f"{user},orchard,elsewhere/{user}.jpg,0,Apples" for user in ("ann", "bo", "cy")),
        "ann,rare,blue0.jpg,0,",
    ]
    (log := tmp_path / "log.csv").write_text("\n".join(["user,query,item,rank,tags", *rows]))
    training = library.search_log.train(log)
    assert (training.queries, training.unknown_clicks, training.kept) == (2, 1, True)
    lunch, orchard = tunings[0]
    assert len(lunch.clicked) == 3
    assert ("banana" in lunch.labels, "apple" in lunch.labels, list(orchard.labels)) == (True, False, ["apple"])
    assert library.search_log.learn().queries == 2  # what was imported is remembered


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "cannot be read"),
        ("query\nlunch", "has no clicks"),
        ("query,item\nlunch,lost.jpg", "'lost.jpg', names one photo"),
        ("query,item\nlunch,yellow0.jpg", "--min-users 1"),
    ],
)
def test_a_log_that_teaches_nothing_says_why(library, ids, tmp_path, content, cause):
    if content:
        (tmp_path / "log.csv").write_text(content)
    with pytest.raises(BadInput, match=cause):
        library.search_log.train(tmp_path / "log.csv")


def test_the_commands(library, ids, indexed, command):
    command("click", "the cabin", indexed / "photos" / "green0.jpg", ids["green1"])
    assert "the cabin  (opened 2)" in command("search-log").stdout
    assert json.loads(command("search-log", "off", "--json").stdout)["enabled"] is False
    assert command("query-model", OTHER_NETWORK).stdout == f"{OTHER_NETWORK}\n"
    assert "searches: 0, clicks: 0" in command("search-log", "clear").stdout
