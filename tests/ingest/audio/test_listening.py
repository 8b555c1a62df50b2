"""With the real weights."""

import numpy as np
import pytest

from ingest.audio.listening import Listener
from tests.recordings import RATE, film, noise, quiet, spoken, tune
from vqe.calibration import SURE
from vqe.words import words


@pytest.fixture(scope="module")
def listener():
    return Listener()


def heard(listener, path, modality):
    return [each for passages, _ in listener.listen(path) for each in passages if each.modality == modality]


def test_a_faint_sentence_across_the_end_of_a_window_keeps_its_words_and_their_times(listener, tmp_path):
    sentence = spoken("Happy birthday to my little sister, we all love you very much.") / 20
    path = film(tmp_path / "a.mov", quiet(29), sentence, codec="pcm_s16le")

    (passage,) = heard(listener, path, "speech")

    assert words(passage.text)[:6] == ["happy", "birthday", "to", "my", "little", "sister"]
    assert passage.start == pytest.approx(29, abs=0.4)
    assert passage.end == pytest.approx(29 + len(sentence) / RATE, abs=0.7)
    assert len(passage.word_starts) == len(passage.text.split()) and (np.diff(passage.word_starts) >= 0).all()


def test_speech_stays_in_its_own_language(listener, tmp_path):
    path = film(tmp_path / "a.mp4", spoken("Buenos días a todos. Muchas gracias por venir a nuestra casa.", "es"))

    assert {"gracias", "casa"} <= {word for each in heard(listener, path, "speech") for word in words(each.text)}


def test_music_is_named_at_its_time_and_neither_it_nor_noise_has_words(listener, tmp_path):
    path = film(tmp_path / "a.mp4", noise(5), quiet(5), tune(5))

    ((passages, _),) = listener.listen(path)

    sure = {each.text: (each.start, each.end) for each in passages if each.score >= SURE}
    assert sure["music"] == pytest.approx((10, 15), abs=0.1)
    assert all(start > 9 for start, _ in sure.values())
    assert {each.modality for each in passages} == {"sound"}


def test_whisper_s_guesses_at_what_is_no_voice_are_dropped(listener):
    assert listener.transcriber._whisper.transcribe([noise(1)]) == [[]]


def test_a_silent_video_loads_no_model(tmp_path):
    listener = Listener()

    found = list(listener.listen(film(tmp_path / "a.mov", quiet(31), codec="pcm_s16le")))

    assert found == [([], 30), ([], 31)]
    assert not vars(listener)
