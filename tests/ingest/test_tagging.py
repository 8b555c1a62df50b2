import numpy as np
import pytest

from ingest.record import Claims, Facts
from ingest.tagging import MOST_CONCEPTS, Tagger
from vqe.bank import SHIPPED, Bank
from vqe.calibration import SHOWN, SURE, sigmoid
from vqe.vocabulary import parse_vocabulary

VOCABULARY = parse_vocabulary("[all]\nanimal\n  horse\n    pony\n  camel\nsaddle\nday ! night\nnight\nblur")
BANK = Bank("test", VOCABULARY, np.eye(len(VOCABULARY.names), dtype=np.float32))


def picture(*windows):
    """Each window gives some concepts' cosines. Blur explains the rest."""
    rows = [{}, *windows]
    return np.array([[({"blur": 0.1} | row).get(name, 0) for name in VOCABULARY.names] for row in rows], np.float32)


def tags(*windows):
    return Tagger(BANK).tag(picture(*windows)).concepts


def test_a_thing_in_one_window_is_found_with_its_ancestors():
    found = tags({"pony": 0.12})
    assert found["animal"] >= found["horse"] >= found["pony"] > SURE
    assert "camel" not in found


def test_a_stronger_sibling_explains_a_concept_away_only_in_its_own_window():
    together = tags({"horse": 0.12, "camel": 0.08, "saddle": 0.08})
    apart = tags({"horse": 0.12}, {"blur": 0.12, "camel": 0.08, "saddle": 0.08})
    assert together["camel"] < together["saddle"]
    assert apart["camel"] == pytest.approx(apart["saddle"], abs=0.002)


def test_the_weaker_of_two_exclusive_concepts_is_dropped():
    found = tags({"day": 0.12}, {"night": 0.08})
    assert "day" in found and "night" not in found


def test_strong_scores_keep_their_order():
    scores = [tags({"saddle": cosine})["saddle"] for cosine in (0.09, 0.1, 0.11, 0.12)]
    assert scores == sorted(set(scores))


def test_the_stored_background_scores_a_word_as_its_tag_does():
    parts = picture({"saddle": 0.05})
    tagged = Tagger(BANK).tag(parts)
    odds = BANK.scores(parts[:, VOCABULARY.numbers["saddle"]], np.frombuffer(tagged.background, "<f2"))
    assert sigmoid(odds) == pytest.approx(tagged.concepts["saddle"], abs=0.1)


def test_a_busy_picture_keeps_few_tags_and_every_parent():
    bank = Bank.load(SHIPPED)
    names, parents = bank.vocabulary.names, bank.vocabulary.parents
    chosen = np.random.default_rng(0).choice(len(names), 17)
    found = Tagger(bank).tag(0.6 * bank.detectors[chosen]).concepts
    assert len(chosen) < len(found) <= MOST_CONCEPTS and max(found.values()) > SHOWN
    assert list(found.values()) == sorted(found.values(), reverse=True)
    for name, score in found.items():
        if (parent := parents[names.index(name)]) >= 0:
            assert found[names[parent]] >= score


def test_the_broadest_concepts_are_not_found_on_faint_evidence():
    bank = Bank.load(SHIPPED)
    _, odds = Tagger(bank).odds(np.full((len(bank.detectors), 17), -12.0))
    assert sigmoid(odds).max() < SHOWN


@pytest.mark.parametrize(
    ("facts", "believed"),
    [
        (Facts("photo", "image/png", 2048, 1536), True),
        (Facts("photo", "image/jpeg", 739, 1600), True),
        (Facts("photo", "image/jpeg", 640, 427), False),
        (Facts("photo", "image/jpeg", 1920, 1080, camera="Example One"), False),
        (Facts("photo", "image/png", 1920, 1080, Claims(position=(1, 2))), False),
        (Facts("video", "video/mp4", 1920, 1080), False),
        (None, False),
    ],
)
def test_only_a_file_that_could_be_a_screenshot_is_taken_for_one(facts, believed):
    bank = Bank("test", parse_vocabulary("[all]\nscreenshot\n  chat\nmap\nblur"), np.eye(4, dtype=np.float32))
    found = Tagger(bank).tag(np.array([[0.14, 0.14, 0.14, 0.1]], np.float32), facts).concepts
    assert found.keys() - {"blur"} == ({"screenshot", "chat", "map"} if believed else {"map"})
