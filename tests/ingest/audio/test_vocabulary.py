import re
import subprocess
import sys

import pytest

from ingest.audio.vocabulary import BACKGROUND, SOUNDS, find_sound, read_sounds


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Barking", "dog barking"),
        ("the dogs barked", "dog barking"),
        ("a yapping puppy", "dog barking"),
        ("my baby's cries", "baby crying"),
        ("the sea", "sea waves"),
        ("distant thunder", "thunderstorm"),
        ("people clapping", "applause"),
        ("someone playing the violin", "violin music"),
        ("she sang", "singing"),
        ("the sound of engines", "engine"),
    ],
)
def test_a_sound_is_known_however_it_is_worded(text, name):
    assert find_sound(text) == find_sound(text, loosely=True) == [name]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("rain on a tent", ["rain"]),
        ("grandma laughing", ["laughter"]),
        ("Anna playing the flute", ["flute"]),
        ("a tractor ploughing a field", ["truck"]),
        ("wind and gulls", ["wind blowing", "seagulls"]),
        ("a baby", ["baby laughing", "baby crying", "baby babbling"]),
    ],
)
def test_what_cannot_be_heard_is_passed_over_only_when_a_sound_is_asked_for(text, names):
    assert find_sound(text, loosely=True) == names
    assert find_sound(text) == []


@pytest.mark.parametrize("text", ["", "the sound", "an elephant", "a guinea pig", "a seal barking", "silence", "雨"])
def test_a_sound_that_is_not_covered_is_no_other(text):
    assert find_sound(text, loosely=True) == []


def test_every_spelling_is_written_once_and_finds_its_sound():
    sounds = read_sounds()
    entries = [line for line in SOUNDS.read_text(encoding="utf-8").splitlines() if line[:1] not in ("", "#", "[")]
    assert sum(len(re.split("[:,]", line)) for line in entries) == len(sounds.numbers)
    for spelling, number in sounds.numbers.items():
        assert (sounds.names[number] in find_sound(spelling)) == (sounds.sections[number] != BACKGROUND), spelling


def test_reading_a_sound_s_name_imports_no_model():
    code = "import sys, ingest.audio.vocabulary; sys.exit(bool({'torch', 'av', 'scipy'} & set(sys.modules)))"
    subprocess.run([sys.executable, "-c", code], check=True)
