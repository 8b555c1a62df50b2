"""Recognises wording that asks for speech, a sound, printed text, or one thing after another in a video."""

import re
from functools import reduce

from memexqa.search.plan import Content, Filter, Timed, all_of, any_of
from vqe.vocabulary import read_vocabulary
from vqe.words import stems

MOST_IN_ORDER = 6
_SPEAKS = r"say|says|said|saying|sings?|sang|singing|shouts?|shouted|shouting|yells?|yelled|yelling|whispers?"
_MENTIONS = r"mention(?:s|ed|ing)?|(?:talk|speak)(?:s|ed|ing)? about"
_READS = r"reads?|reading|(?:the )?(?:words?|text)|labell?ed|titled|marked"
_ANYONE = r"(?:some(?:one|body)|any(?:one|body)|people|every(?:one|body)|we|they|he|she|i|it|a (?:person|voice))"
_OPENING = r"(?:(?:an?|the|my|our) )?(?:(?:video|clip|film|moment|part|one)s? )?(?:(?:where|when|in which|of|with) )?"
_QUOTED = r"[:,]? (?:[\"“„«'‘](?P<words>.+?)[\"”“»'’])"

_SAID = re.compile(
    rf"(?i){_OPENING}{_ANYONE}(?:'s| is| was| are| were)? (?:{_SPEAKS}|{_MENTIONS})(?:{_QUOTED}|:? (?P<bare>.+))"
)
_QUOTATION = re.compile(rf"(?i)(?P<who>.*?) ?\b(?:{_SPEAKS}|{_MENTIONS}|{_READS}){_QUOTED}")
_SHOWN = re.compile(r"(?i)(?P<who>.+?) (?:(?:that|which) (?:says|said|reads)|with the (?:words?|text)):? (?P<words>.+)")
_HEARD = re.compile(rf"(?i){_OPENING}(?:the )?(?:(?:sound|noise)s? of|(?:you|i|we) (?:can )?hear) (?P<words>.+)")
_THEN = re.compile(r",? (?:and then|and later|followed by|then) ", re.I)


def read_recorded(text: str) -> Filter | None:
    text = text.strip(" .!")
    if found := _SAID.fullmatch(text):
        return Content(found["words"] or found["bare"], "speech", phrase=True)
    if (found := _QUOTATION.fullmatch(text) or _SHOWN.fullmatch(text)) and _is_short(found["who"]):
        return any_of([Content(found["words"], "print", phrase=True), Content(found["words"], "speech", phrase=True)])
    if (found := _HEARD.fullmatch(text)) and not text.istitle():  # "The Sound Of Music"
        return all_of(Content(part, "sound") for part in re.split(r" and (?!then)", found["words"]))
    parts = _THEN.split(re.sub("(?i)^first ", "", text))
    if 1 < len(parts) <= MOST_IN_ORDER and all(stems(part) and _is_short(part) for part in parts):
        return reduce(Timed, (read_recorded(part) or Content(part) for part in parts))  # type: ignore[arg-type]
    return None


def _is_short(text: str) -> bool:
    """A long sentence that quotes a sign describes a whole picture, whose sign may well be illegible."""
    return len(stems(text)) <= 3 or read_vocabulary().find(text) is not None
