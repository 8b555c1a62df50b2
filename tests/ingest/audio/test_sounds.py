import numpy as np

from ingest.audio.bank import SoundBank
from ingest.audio.sounds import runs
from ingest.audio.training import Labelled, train
from ingest.audio.vocabulary import read_sounds

NUMBERS = read_sounds().numbers


def test_neighbouring_clips_join_but_a_doubtful_one_does_not_move_a_sure_start():
    chances = np.zeros((5, len(read_sounds().names)))
    chances[:, NUMBERS["rain"]] = 0.3, 0.7, 0.9, 0.1, 0.6

    found = runs(chances, np.arange(30.0, 60, 5))

    assert sorted((p.start, p.end, p.score) for p in found) == [(30, 35, 0.3), (35, 45, 0.9), (50, 55, 0.6)]


def test_a_sound_implies_its_groups_and_the_background_is_never_reported():
    bank = SoundBank.load()

    barking, hum = bank.probabilities(bank.detectors[[NUMBERS["dog barking"], NUMBERS["electrical hum"]]])

    assert barking[NUMBERS["animal"]] >= barking[NUMBERS["dog"]] >= barking[NUMBERS["dog barking"]] > 0.9
    assert barking[NUMBERS["rain"]] < 0.1
    assert hum[NUMBERS["electrical hum"]] == 0


def test_training_turns_only_detectors_with_examples_and_gives_honest_probabilities():
    rng, start = np.random.default_rng(0), SoundBank.load().detectors
    taught = [NUMBERS[name] for name in ("rain", "applause", "siren")]
    truth = np.tile(taught, 40)
    looks = start + rng.normal(0, 0.1, start.shape)
    vectors = looks[truth] + rng.normal(0, 0.1, (len(truth), start.shape[1]))
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    clips = Labelled(vectors, np.eye(len(start), dtype=bool)[truth], np.arange(len(truth)) % 4, truth)

    bank = train(start, clips)

    assert np.flatnonzero((bank.detectors * start).sum(axis=1) < 0.99).tolist() == sorted(taught)
    chances = bank.probabilities(vectors)
    assert chances[clips.named].mean() > 0.8
    assert chances[clips.known & ~clips.present].mean() < 0.01
