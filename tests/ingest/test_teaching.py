import msgspec
import numpy as np
import pytest

from ingest import teaching
from ingest.selfpaced import Pace
from ingest.teaching import Lesson, correct, learn
from tests.stand_in import COLOURS, VOCABULARY, Colours
from vqe.bank import Bank
from vqe.calibration import SHOWN, SURE, sigmoid
from vqe.vectors import PARTS

MODEL = Colours()
NONE = np.zeros(0)


def painted(*colours):
    """A picture for each name; "red blue" is red on the left and blue on the right."""
    pictures = [
        np.hstack([np.full((64, 64 // len(names), 3), COLOURS[name], np.uint8) for name in names])
        for names in map(str.split, colours)
    ]
    return MODEL.encode(pictures)


def chances(lesson, pictures, bank=None):
    bank = bank or MODEL.bank()
    return sigmoid(lesson.scores(pictures @ lesson.vector, bank.background(pictures @ bank.detectors.T)))


def unit(vectors):
    return (vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)).astype(np.float32)


class World:
    """Kinds that the bank knows and individuals that it does not, with cosines like the real model's."""

    width = 256

    def __init__(self):
        self.rng = np.random.default_rng(0)
        self.kinds = self.directions(len(VOCABULARY.names))
        self.meanings = self.directions(len(self.kinds))
        self.common = self.directions()
        self.bank = Bank("world", VOCABULARY, self.meanings)

    def directions(self, *shape):
        return unit(self.rng.normal(size=(*shape, self.width)))

    def pictures(self, count, kind, individual=None):
        own = self.directions(count) if individual is None else individual
        wholes = 0.7 * self.common + 0.3 * self.kinds[kind] + 0.12 * self.meanings[kind] + 0.45 * own
        wholes = wholes + 0.35 * self.directions(count)
        return unit(wholes[:, None] + 0.1 * self.directions(count, PARTS))

    def unrelated(self, count):
        return self.pictures(count, self.rng.integers(1, len(self.kinds), count))

    def shown(self, lesson, pictures):
        return (chances(lesson, pictures, self.bank) >= SHOWN).mean()


@pytest.fixture
def world():
    return World()


@pytest.mark.parametrize("examples", [1, 3, 50])
@pytest.mark.parametrize("library", [[], ["red"], ["blue"], ["red", "blue", "green"], ["red"] * 40 + ["blue"] * 40])
def test_red_examples_find_red_and_no_other_colour(examples, library):
    lesson = learn(MODEL.bank(), painted(*["red"] * examples), NONE, painted(*library) if library else NONE, NONE)
    red, *rest = chances(lesson, painted("red", "blue", "green", "yellow"))
    assert red >= SURE
    assert max(rest) < SHOWN


def test_one_individual_is_told_from_its_kind(world):
    rex = world.directions()
    examples, more, dogs = world.pictures(3, 0, rex), world.pictures(10, 0, rex), world.pictures(40, 0)
    lesson = learn(world.bank, examples, NONE, np.concatenate([examples, more, dogs]), world.unrelated(300))
    assert world.shown(lesson, more) >= 0.9
    assert world.shown(lesson, dogs) == 0


def test_different_individuals_teach_their_kind(world):
    dogs, rest = world.pictures(20, 0), world.unrelated(300)
    lesson = learn(world.bank, world.pictures(3, 0), NONE, dogs, rest)
    assert world.shown(lesson, dogs) >= 0.9
    assert world.shown(lesson, rest) == 0


def test_a_thing_with_no_further_photos_finds_only_its_examples(world):
    examples = world.pictures(3, 0, world.directions())
    library = np.concatenate([world.pictures(40, 0), world.unrelated(200)])
    lesson = learn(world.bank, examples, NONE, np.concatenate([examples, library]), NONE)
    assert chances(lesson, examples, world.bank).min() >= SURE
    assert world.shown(lesson, library) == 0


def test_a_thing_that_fills_the_library_is_still_found(world):
    rex = world.directions()
    more, rest = world.pictures(200, 0, rex), world.unrelated(20)
    lesson = learn(world.bank, world.pictures(3, 0, rex), NONE, np.concatenate([more, rest]), NONE)
    assert world.shown(lesson, more) >= 0.9
    assert world.shown(lesson, rest) == 0


def test_unlabelled_photos_sharpen_a_lesson(world, monkeypatch):
    rex = world.directions()
    given = world.bank, world.pictures(1, 0, rex), NONE, world.pictures(20, 0, rex), world.unrelated(300)
    paced = learn(*given)
    monkeypatch.setattr(teaching, "PACE", Pace(rounds=0))
    assert rex @ paced.vector > rex @ learn(*given).vector + 0.02


def test_rejected_photos_take_a_lookalike_out_of_a_lesson(world):
    rex = world.directions()
    twin = unit(rex + 0.5 * world.directions())
    examples, more, twins = world.pictures(3, 0, rex), world.pictures(10, 0, rex), world.pictures(13, 0, twin)
    library = np.concatenate([more, twins]), world.unrelated(300)
    assert world.shown(learn(world.bank, examples, NONE, *library), twins[3:]) > 0.5
    lesson = learn(world.bank, examples, twins[:3], *library)
    assert world.shown(lesson, twins[3:]) <= 0.2
    assert world.shown(lesson, more) >= 0.8


def test_rejecting_a_copy_of_an_example_leaves_a_usable_lesson():
    lesson = learn(MODEL.bank(), painted("red"), painted("red"), painted("blue"), NONE)
    red, blue = chances(lesson, painted("red", "blue"))
    assert red >= SURE > SHOWN > blue


def test_a_lesson_is_repeatable_and_survives_json(world):
    given = world.bank, world.pictures(3, 0), NONE, world.pictures(20, 0), world.unrelated(50)
    lesson = learn(*given)
    assert msgspec.json.decode(msgspec.json.encode(lesson), type=Lesson) == learn(*given)
    assert np.linalg.norm(lesson.vector) == pytest.approx(1, abs=1e-5)


def test_a_lesson_needs_an_example():
    with pytest.raises(ValueError, match="at least one example"):
        learn(MODEL.bank(), NONE, NONE, painted("red"), NONE)


def change(bank, vector, corrected, pictures):
    background = bank.background(pictures @ bank.detectors.T)
    return bank.scores(pictures @ corrected, background) - bank.scores(pictures @ vector, background)


def test_a_correction_lowers_lookalikes_and_leaves_true_matches(world):
    vector, dogs, wolves = world.meanings[0], world.pictures(60, 0), world.pictures(8, 0, world.directions())
    corrected = correct(vector, np.concatenate([dogs, wolves]), wolves[:3])
    lookalikes = change(world.bank, vector, corrected, wolves[3:]).mean()
    assert lookalikes < -0.5
    assert abs(change(world.bank, vector, corrected, dogs).mean()) < -lookalikes / 3


def test_a_correction_tells_colours_apart():
    bank, vector = MODEL.bank(), MODEL.text_encoder().encode("red yellow")
    corrected = correct(vector, painted("red", "red", "yellow"), painted("yellow"))
    red, yellow = change(bank, vector, corrected, painted("red", "yellow"))
    assert yellow < -0.5 < red


def test_a_correction_needs_no_accepted_photos_and_changes_nothing_without_rejected_ones():
    bank, vector, red = MODEL.bank(), MODEL.text_encoder().encode("red"), painted("red")
    assert change(bank, vector, correct(vector, NONE, red), red) < 0
    assert (correct(vector, red, NONE) == vector).all()
