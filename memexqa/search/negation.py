"""Splits content into what is wanted and what is not: "beach without people", "no dogs"."""

import re

from memexqa.errors import BadInput
from vqe.dictionary import usage_of
from vqe.vocabulary import Vocabulary
from vqe.words import STOP_WORDS, stems, words

MOST_UNWANTED = 32
LONGEST_UNWANTED = 3  # words
LONGEST_WANTED = 3  # words of meaning; more describe one picture

_DENIAL = re.compile(
    r"(?:^|[\s,]+)(?:(?P<link>but|and|with)\s+)?"
    r"(?:(?P<plain>without|w/o|except(?:\s+for)?|excluding)|(?P<no>no|not)|(?=nobody\b))(?:\s+|(?=nobody\b))",
    re.IGNORECASE,
)
_LISTED = re.compile(r"\s*,\s*(?:(?:and|or|nor)\s+)?|\s+(?:and|or|nor)\s+", re.IGNORECASE)
_FRAME = re.compile(
    r"^(?:(?:with|of|an?|the|any|other)\s+)+|\s+(?:in (?:it|them|sight|the \w+)|around|visible|at all|please)$|\W+$",
    re.IGNORECASE,
)
_ANYONE = re.compile(r"(?:no|any)body(?: else)?|(?:any)?one(?: else)?", re.IGNORECASE)


def split_denied(text: str, vocabulary: Vocabulary) -> tuple[str, list[str]]:
    """The wanted words, which may be none, and each unwanted thing. A denial runs to the end of the text."""
    denials = list(_DENIAL.finditer(text))
    if not denials or vocabulary.find(text) is not None:
        return text, []
    wanted, unwanted = text[: denials[0].start()], []
    for denial, end in zip(denials, [*(later.start() for later in denials[1:]), len(text)], strict=True):
        for listed in _LISTED.split(text[denial.end() : end]):
            thing = _FRAME.sub("", listed)
            thing = "people" if _ANYONE.fullmatch(thing) else thing
            if not _is_denied(thing, wanted, vocabulary, plainly=bool(denial["plain"] or denial["link"])):
                return text, []
            unwanted.append(thing)
    if len(unwanted) > MOST_UNWANTED:
        raise BadInput(f"A search can leave out at most {MOST_UNWANTED} things; this one names {len(unwanted)}.")
    return wanted, unwanted


def _is_denied(thing: str, wanted: str, vocabulary: Vocabulary, plainly: bool) -> bool:
    concept, said = vocabulary.find(thing), words(thing)
    if len(stems(wanted)) > LONGEST_WANTED or {"a", "an"} & set(words(wanted)):
        # "A man climbs a rock with no shirt" says how he looks, which the model reads best. Others may wear one.
        return concept is not None and _is_whole(concept, vocabulary)
    if plainly:
        return 0 < len(said) <= LONGEST_UNWANTED and (concept is not None or not STOP_WORDS & set(said))
    # A bare "no" also opens "no entry sign", and is "in the" in Portuguese.
    return (concept is not None or (len(said) == 1 and not wanted)) and all(
        usage_of(word).is_english and not usage_of(word).is_foreign for word in words(wanted)
    )


def _is_whole(concept: int, vocabulary: Vocabulary) -> bool:
    """Whether it is something in a scene, rather than a part of someone or of what they wear or use."""
    root = concept
    while vocabulary.parents[root] >= 0:
        root = vocabulary.parents[root]
    return vocabulary.names[root] == "person" or vocabulary.sections[concept] in ("animals", "vehicles", "buildings")
