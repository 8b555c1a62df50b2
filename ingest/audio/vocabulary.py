"""The sounds that are listened for, and which of them a person's words mean. It imports no model."""

import re
from functools import cache
from pathlib import Path

from vqe.vocabulary import Vocabulary, parse_vocabulary
from vqe.words import STOP_WORDS, stem, word_set, words

SOUNDS = Path(__file__).parent / "data" / "sounds.txt"
BACKGROUND = "background"

_FILLERS = STOP_WORDS | word_set(
    "sound sounds noise noises audio hear hearing heard someone somebody person people everyone "
    "me us we i you he she they nearby overhead outdoors "
    "loud loudly soft softly quiet quietly gentle gently faint distant heavy light hard big little small lots "
    "play plays played playing make makes making going off away"
)
_SETTING = re.compile(r" (?:on|in|at|against|outside|through|during|near|under|over|from|to|by)\b.*")
_SEVERAL = re.compile(r" (?:and|or|with) ")
_DEED = re.compile(r" \w{2,}ing\b")
_HUMAN_SECTIONS = ("people", "music")
_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed)$")
_LAST_LETTER = re.compile(r"(?<=\w{3})e$|(?<=(\w))\1$")
_IRREGULAR = {"sang": "sing", "sung": "sing", "rang": "ring", "cried": "cry", "men": "man", "women": "woman"}


@cache
def read_sounds() -> Vocabulary:
    return parse_vocabulary(SOUNDS.read_text(encoding="utf-8"))


def find_sound(text: str, loosely: bool = False) -> list[str]:
    """The names of the sounds that `text` may mean; none if it names one that is not listened for.

    `loosely` is for words that surely ask for a sound. It passes over who made it and where, which cannot be heard.
    """
    whole = " ".join(words(text))
    numbers = _meant(whole)
    if loosely and not numbers:
        numbers = [n for part in _SEVERAL.split(whole) for n in _meant(part) or _gist(_SETTING.sub("", part))]
    return [read_sounds().names[number] for number in dict.fromkeys(numbers)]


def _gist(phrase: str) -> list[int]:
    """Of "grandma laughing", the deed; of "a tractor ploughing a field", the doer; of "a baby", all that one does."""
    sounds = read_sounds()
    if numbers := _meant(phrase):
        return numbers
    if deed := _DEED.search(phrase):
        doer, done = _meant(phrase[: deed.start()]), _meant(phrase[deed.start() :])
        return doer or [n for n in done if sounds.sections[n] in _HUMAN_SECTIONS]
    deeds = {n: deed for n in _spellings() if (deed := _DEED.search(sounds.names[n]))}
    return [n for n, deed in deeds.items() if _roots(sounds.names[n][: deed.start()]) == _roots(phrase)]


def _meant(phrase: str) -> list[int]:
    """Every word must be accounted for, so that "a guinea pig" is no pig and "a seal barking" no dog."""
    said, spellings, lineage = _roots(phrase), _spellings(), read_sounds().lineage
    if exact := [number for number, own in spellings.items() if said in own]:
        return exact
    fitting = [
        number
        for number, own in spellings.items()
        if any(spelling <= said for spelling in own)
        and said <= {root for kin in lineage(number) for spelling in spellings[kin] for root in spelling}
    ]
    return [number for number in fitting if not any(number in lineage(other)[1:] for other in fitting)]


@cache
def _spellings() -> dict[int, set[frozenset[str]]]:
    sounds = read_sounds()
    found: dict[int, set[frozenset[str]]] = {}
    for spelling, number in sounds.numbers.items():
        if sounds.sections[number] != BACKGROUND:
            found.setdefault(number, set()).add(_roots(spelling))
    return found


def _roots(phrase: str) -> frozenset[str]:
    """The same for "a dog barks", "barking dogs" and "the dog barked"."""
    stems = (stem(_IRREGULAR.get(word, word)) for word in words(phrase) if word not in _FILLERS)
    return frozenset(_LAST_LETTER.sub("", _ENDING.sub("", word)) for word in stems)
