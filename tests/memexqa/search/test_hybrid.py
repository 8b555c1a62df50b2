import json
from dataclasses import replace
from pathlib import Path

import pytest
from PIL import Image

from memexqa import BadInput, Library, NotFound
from memexqa.search import content, retrieval
from memexqa.search.examples import read_frames
from memexqa.search.fusion import fitted
from tests.album import shot
from tests.makers import photo, video
from tests.stand_in import COLOURS, VOCABULARY, Colours
from vqe.calibration import SURE
from vqe.vocabulary import read_vocabulary


def striped(path, **columns):
    """Of 16 columns, so many in each colour."""
    picture, left = Image.new("RGB", (224, 224), COLOURS["grey"]), 0
    for colour, count in columns.items():
        picture.paste(COLOURS[colour], (left, 0, left := left + 14 * count, 224))
    return photo(path, picture=picture, taken="2020-05-06T10:00:00", comment=path.name)


@pytest.fixture(scope="module")
def orchard(tmp_path_factory):
    """Apples on grass, a few on water, and other things."""
    (photos := tmp_path_factory.mktemp("orchard") / "photos").mkdir()
    for n in range(12):
        striped(photos / f"grass{n}.jpg", red=4, green=12 - n % 3)
    for n in range(2):
        striped(photos / f"water{n}.jpg", red=5, blue=11 - n)
    for n, colour in enumerate(["blue", "white", "black", "yellow"] * 4):
        shot(photos, colour=colour, name=f"{colour}{n}.jpg")
    with Library(photos.with_name("library"), model=Colours()) as opened:
        opened.add(photos, quick=True)
        yield opened


def kinds(reply):
    return [Path(result.path).stem.rstrip("0123456789") for result in reply.results]


def rerank(monkeypatch, weight):
    fusion = replace(fitted(), reranking=dict.fromkeys(fitted().reranking, weight))
    monkeypatch.setattr(retrieval, "fitted", lambda: fusion)


def test_examples_steer_the_words_and_the_words_still_hold(orchard, tmp_path):
    for colour, kind in (("blue", "water"), ("green", "grass")):
        reply = orchard.search("apples", like=[shot(tmp_path, colour=colour)])
        assert kinds(reply)[:2] == [kind] * 2 and set(kinds(reply)) <= {"grass", "water"}


def test_more_like_these_takes_ids_and_keeps_to_the_filters(family):
    bananas = [result.id for result in family.search("bananas").results]
    assert {result.id for result in family.search(like_items=bananas).results[:2]} == set(bananas)
    assert [result.place.city for result in family.search("in Japan", like_items=bananas).results[:1]] == ["Osaka"]
    assert family.search("in Japan", like_items=bananas, cutoff=False).total == 2
    assert family.search("in Peru", like_items=bananas).total == 0
    assert not {result.id for result in family.search("no bananas", like_items=bananas).results} & set(bananas)
    with pytest.raises(NotFound):
        family.search(like_items=["nothing"])


def test_a_video_serves_as_an_example(orchard, tmp_path):
    clip = video(tmp_path / "sea.mp4", frames=[Image.new("RGB", (224, 224), COLOURS["blue"])] * 3)
    assert kinds(orchard.search(like=[clip], limit=4)) == ["blue"] * 4


def test_a_video_from_outside_the_library_counts_with_all_its_shots(orchard, tmp_path):
    colours = ["blue", "yellow", "white"]
    frames = [Image.new("RGB", (224, 224), COLOURS[colour]) for colour in colours for _ in range(30)]
    with orchard._core.view() as view:
        clip = video(tmp_path / "day.mp4", frames=frames)
        (seen,) = read_frames(view.connection, view.model, view.originals, [clip], [])
        stills = [shot(tmp_path, colour=colour) for colour in colours]
        for still in read_frames(view.connection, view.model, view.originals, stills, []):
            assert len(still) == 1 and (seen[:, 0] @ still[0, 0]).max() > 0.95


def test_reranking_brings_forward_what_the_results_share_and_admits_nothing(orchard, monkeypatch):
    rerank(monkeypatch, 0)
    plain = orchard.search("apples", why=True)
    rerank(monkeypatch, 1000)
    reranked = orchard.search("apples", why=True)
    assert (plain.why.reranked, reranked.why.reranked) == (False, True)
    assert kinds(reranked) == ["grass"] * 12 + ["water"] * 2 != kinds(plain)  # where the best are tied
    assert {(r.id, r.score) for r in plain.results} == {(r.id, r.score) for r in reranked.results}
    assert "reranking" in reranked.results[0].why


@pytest.mark.parametrize(("fitted_weight", "asked"), [(0, True), (1, False)])
def test_the_caller_can_overrule_whether_to_rerank(orchard, monkeypatch, fitted_weight, asked):
    rerank(monkeypatch, fitted_weight)
    assert orchard.search("apples", rerank=asked, why=True).why.reranked == asked


@pytest.mark.parametrize("query", ["bananas", "apples or bananas", "no apples", "2020"])
def test_few_matches_alternatives_and_mere_filters_are_not_reranked(orchard, monkeypatch, query):
    rerank(monkeypatch, 1)
    reply = orchard.search(query, why=True)
    assert reply.total and not reply.why.reranked


@pytest.mark.parametrize("cutoff", [True, False])
def test_pages_join_up_to_the_whole_list(orchard, monkeypatch, cutoff):
    rerank(monkeypatch, 1)
    pages = [orchard.search("apples", limit=4, offset=offset, cutoff=cutoff) for offset in range(0, 36, 4)]
    assert [result for page in pages for result in page.results] == orchard.search("apples", cutoff=cutoff).results


def test_matches_can_be_listed_by_date(family):
    times = [result.taken_at for result in family.search("fruit", order="date").results]
    assert len(times) == 6 and times == sorted(times, reverse=True)


@pytest.mark.parametrize("options", [{"offset": -1}, {"limit": -1}, {"order": "size"}])
def test_an_impossible_page_is_refused(family, options):
    with pytest.raises(BadInput):
        family.search("fruit", **options)


def test_the_weights_of_the_fusion_decide_the_order(library, photos, monkeypatch):
    striped(photos / "seen.png", red=16)
    shot(photos, name="said.jpg", description="An apple")
    library.add(photos, quick=True)
    for weights, first in (({"named": 100}, "seen"), ({"written": 100}, "said")):
        fusion = replace(fitted(), weights={"concept": weights})
        monkeypatch.setattr(content, "fitted", lambda fusion=fusion: fusion)
        assert kinds(library.search("apple"))[0] == first


def test_printed_words_lead_a_better_picture(library, photos, monkeypatch):
    shot(photos, colour="red", name="seen.jpg")
    shot(photos, name="label.jpg")
    library.add(photos, quick=True)

    def printed_on_the_label(connection, snapshot, text, within):
        chance = 0.6 * within
        chance[snapshot.postings("visual", "apple")[0]] = 0
        return {"print": chance}

    monkeypatch.setattr(content, "recorded_evidence", printed_on_the_label)
    assert kinds(library.search("apple")) == ["label", "seen"]


def test_a_namesake_is_no_proof_of_the_real_thing(family, monkeypatch):
    assert read_vocabulary().find("teddy bear") in read_vocabulary().namesakes[read_vocabulary().find("bear")]
    # In the stand-in's red pictures, "fruit" is the stronger tag.
    monkeypatch.setitem(VOCABULARY.namesakes, VOCABULARY.find("apple"), [VOCABULARY.find("fruit")])
    assert [result.score < SURE for result in family.search("apple").results] == [True] * 4


def test_why_gives_the_plan_the_concepts_and_each_modality(family):
    reply = family.search("apples with Ivo in Lisbon", why=True)
    assert reply.why.plan == ["of “apples”", "with Ivo", "in Lisbon"]
    assert reply.why.concepts["apple"] == 1
    assert reply.results[0].why.keys() == {"picture", "concepts"} and reply.results[0].why["picture"] > 0.5
    assert family.search("harukoma", why=True).results[0].why == {"caption": 0.85}
    assert family.search(like_items=[reply.results[0].id], why=True).results[0].why["examples"] > 0.9
    assert family.search("walrus", why=True).results == []
    assert family.search("apples").why is None


def test_the_command_explains_itself(family, stand_in, command):
    said = command("search", "bananna", "--why", "--library", family.path)
    assert "Concepts: banana 1.00" in said.stdout and "picture 0." in said.stdout and "as 'banana'" in said.stderr
    row = json.loads(command("search", "banana", "--why", "--by-date", "--json", "--library", family.path).stdout)
    assert row["why"]["plan"] == ["of “banana”"] and row["results"][0]["place"]["city"] == "Osaka"
