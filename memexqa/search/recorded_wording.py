"""Recognises wording that asks for speech, a sound, printed text, or one thing after another in a video.

Wording that may as well describe a picture, as "someone singing karaoke" does, is given both readings.
"""

import re
from functools import reduce

from ingest.audio.vocabulary import find_sound
from memexqa.search.plan import Content, Filter, Modality, OfKind, Timed, all_of, any_of
from vqe.vocabulary import read_vocabulary
from vqe.words import stems, word_set, words

MOST_PARTS = 6  # things in order, quotations or sounds
_SAYS = r"says?|mention(?:s|ed|ing)?|(?:talk|speak)(?:s|ed|ing)? about"
_VOICES = r"said|saying|sings?|sang|singing|shouts?|shouted|shouting|yells?|yelled|yelling|whispers?"
_READS = r"reads?|reading|(?:the )?(?:words?|text)|labell?ed|titled|marked"
_ANYONE = r"(?:some(?:one|body)|any(?:one|body)|people|every(?:one|body)|we|they|he|she|i|it|a (?:person|voice))"
_OPENING = (
    r"(?:(?:an?|the|my|our) )?(?:(?:video|clip|film|photo|moment|part|one)s? )?(?:(?:where|when|in which|of|with) )?"
)
_MARKS = '"“”„«»'
_CIRCUMSTANCES = word_set(
    "in on at to into with without around by near from for during under over behind beside outside inside along "
    "together while and or loudly"
)

_SAID = re.compile(
    rf"(?i){_OPENING}{_ANYONE}(?:'s| is| was| are| were)? (?P<verb>{_SAYS}|{_VOICES})[:,]? (?P<words>.+)"
)
_QUOTATION = re.compile(
    rf"(?i){_OPENING}(?P<who>.*?) ?\b(?P<verb>{_SAYS}|{_VOICES}|{_READS})[:,]? (?P<words>[{_MARKS}'‘].+)"
)
_SHOWN = re.compile(
    rf"(?i){_OPENING}(?P<who>.+?) "
    r"(?P<verb>(?:that|which) (?:says|said|reads)|says|saying|with the (?:words?|text)):? (?P<words>.+)"
)
_IN_MARKS = re.compile(rf"[{_MARKS}]([^{_MARKS}]+)[{_MARKS}]")
_IN_SINGLE_MARKS = re.compile(r"^['‘](.+?)(?:['’](?!\w)|$)")
_HEARD = re.compile(
    rf"(?i){_OPENING}(?:the )?(?:(?P<noun>sound|noise)s? of|(?:(?:you|i|we) )?(?:can )?hear) (?P<words>.+)"
)
_THEN = re.compile(r",? (?:and then|and later|followed by|then) ", re.I)


def read_recorded(text: str) -> Filter | None:
    return read_order(text) or read_words(text) or _read_sound(text.strip(" .!"))


def read_order(text: str) -> Filter | None:
    """As in: candles and then cake."""
    text = re.sub("(?i)^first ", "", text.strip(" .!"))
    joints = list(_THEN.finditer(_IN_MARKS.sub(lambda quoted: "_" * len(quoted[0]), text)))
    if not 0 < len(joints) < MOST_PARTS:
        return None
    edges = [0, *(edge for joint in joints for edge in joint.span()), len(text)]
    parts = [text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
    recorded = [read_recorded(part) for part in parts]
    if not all(known or (stems(part) and _is_short(part)) for part, known in zip(parts, recorded, strict=True)):
        return None
    things = [known or Content(part) for part, known in zip(parts, recorded, strict=True)]
    readings = [reduce(Timed, things)]
    if not any(recorded) and all("followed" in joint[0].lower() for joint in joints):  # "a boy followed by his dog"
        readings.append(all_of([Content(text), OfKind("photo")]))
    elif _SAID.fullmatch(text) and not _IN_MARKS.search(text) and (spoken := read_words(text)):
        readings.append(spoken)
    return any_of(readings)


def read_words(text: str) -> Filter | None:
    """As in: someone says thank you, or a sign that says "exit"."""
    text = text.strip(" .!")
    modalities: tuple[Modality, ...] = ("speech",)
    if not (found := _SAID.fullmatch(text)):
        found, modalities = _QUOTATION.fullmatch(text) or _SHOWN.fullmatch(text), ("print", "speech")
        if not (found and _is_short(found["who"])) or re.search(" an? ", found["who"]):  # "a man holds a sign"
            return None
    said, verb = found["words"], found["verb"].lower()
    quoted = (_IN_MARKS if said[0] in _MARKS else _IN_SINGLE_MARKS).findall(said)
    if len(quoted) > MOST_PARTS or not words(said):
        return None
    is_sure = verb != "reading" if quoted else re.fullmatch(_SAYS if found.re is _SAID else r"\w+ sa(?:ys|id)", verb)
    if not (is_sure or quoted) and words(said)[0] in _CIRCUMSTANCES:  # "people singing in a choir"
        return None
    join = any_of if " or " in _IN_MARKS.sub("", said) else all_of
    wanted = join(any_of(Content(one, modality, phrase=True) for modality in modalities) for one in quoted or [said])
    return wanted if is_sure else any_of([wanted, Content(text)])


def _read_sound(text: str) -> Filter | None:
    """A sound that is not listened for finds nothing, since a picture of the thing is not what was asked for."""
    if not (found := _HEARD.fullmatch(text)):
        return None
    heard, noun = found["words"], found["noun"]
    is_name = heard[0].isupper() and not text.isupper()
    if is_name and noun and noun.istitle():  # "The Sound of Music"
        return None
    if not find_sound(heard, loosely=True) and (is_name or not noun or is_document(words(heard)[-1:])):
        return None
    return all_of(Content(part, "sound") for part in heard.split(" and ", MOST_PARTS - 1))


def is_document(said: list[str]) -> bool:
    concept = read_vocabulary().find(" ".join(said))
    return concept is not None and read_vocabulary().sections[concept] == "documents"


def _is_short(text: str) -> bool:
    """A long sentence that quotes a sign describes a whole picture, whose sign may well be illegible."""
    return len(stems(text)) <= 3 or read_vocabulary().find(text) is not None
