"""Splits content into what is wanted and what is not: "beach without people", "no dogs"."""

import re

from memexqa.errors import BadInput
from vqe.dictionary import likeliest_spelling, usage_of
from vqe.vocabulary import Vocabulary
from vqe.words import STOP_WORDS, fold, stems, words

MOST_UNWANTED = 32
LONGEST_UNWANTED = 3  # words
LONGEST_WANTED = 3  # words of meaning; more describe one picture

# The first is "without", however it is mistyped. "But" comes first once "anything" is trimmed from a search.
_PLAIN = (
    r"w[ithou]{5,7}|w/o|except(?:\s+for)?|excluding|other\s+than|apart\s+from|neither|^but(?!\s+not?\b)"
    r"|(?:do|does)(?:n['’]?t|\s+not)\s+(?:have|show|contain|include)"
)
_DENIAL = re.compile(
    r"(?:^|[\s,]+)(?:(?P<link>but|and|with)\s+|(?:that|which)\s+(?:(?:is|are)\s+)?)?"
    rf"(?:(?P<plain>{_PLAIN})|(?P<no>no)|not(?P<how>\s+(?:in|on|at|near|wearing))?|(?=nobody\b))(?:\s+|(?=nobody\b))",
    re.IGNORECASE,
)
_LISTED = re.compile(r"\s*,\s*(?:(?:and|or|nor)\s+)?|\s+(?:and|or|nor)\s+", re.IGNORECASE)
_PICTURE = r"(?:it|them|sight|the (?:picture|photo|image|shot|frame|scene|view|way|background|foreground|distance)s?)\b"
_FRAME = re.compile(
    rf"^(?:(?:with|of|an?|the|any|other)\s+)+|\s+(?:[io]n {_PICTURE}|around|visible|at all|please)$|\W+$", re.IGNORECASE
)
# Where the wanted scene goes on: "street without cars at night", "kitchen with no people and a dog".
_SCENE = re.compile(rf"\s+(?:(?:at|in|on|near|by|under|with)\s+(?!all\b|{_PICTURE})|(?P<more>and\s+)(?=an?\s))", re.I)
_ANYONE = re.compile(r"(?:no|any)body(?: else)?|(?:any)?one(?: else)?", re.IGNORECASE)


def split_denied(text: str, vocabulary: Vocabulary) -> tuple[str, list[str]]:
    """The wanted words, which may be none, and each unwanted thing."""
    denials = list(_DENIAL.finditer(text))
    if not denials or vocabulary.find(text) is not None:
        return text, []
    wanted, unwanted, last = text[: denials[0].start()], [], denials[-1]
    scene = _SCENE.search(text, last.end())
    if scene and ((scene["more"] and not last["no"]) or vocabulary.find(text[last.end() :]) is not None):
        scene = None
    ends = [*(later.start() for later in denials[1:]), scene.start() if scene else len(text)]
    for denial, end in zip(denials, ends, strict=True):
        for listed in _LISTED.split(text[denial.end() : end]):
            thing = _FRAME.sub("", listed)
            thing = "people" if _ANYONE.fullmatch(thing) else thing
            if not _is_denied(thing, wanted, denial, vocabulary, in_scene=bool(scene)):
                return text, []
            unwanted.append(thing)
    if len(unwanted) > MOST_UNWANTED:
        raise BadInput(f"A search can leave out at most {MOST_UNWANTED} things; this one names {len(unwanted)}.")
    if scene:
        wanted = wanted + text[scene.start() :] if wanted else text[scene.end() :]
    return wanted, unwanted


def _is_denied(thing: str, wanted: str, denial: re.Match[str], vocabulary: Vocabulary, in_scene: bool) -> bool:
    concept, said = _concept(thing, vocabulary), words(thing)
    is_long = len(stems(wanted)) > LONGEST_WANTED
    if is_long or {"a", "an"} & set(words(wanted)) or (in_scene and wanted):
        # "A man climbs a rock with no shirt" says how he looks, which the model reads best. Others may wear one.
        if concept is None or denial["how"]:
            return False
        return _is_whole(concept, vocabulary) or not (is_long or _wears(wanted, vocabulary))
    if denial["plain"] or denial["link"]:
        is_thing = concept is not None or not (STOP_WORDS & set(said) or thing.isdecimal())
        return 0 < len(said) <= LONGEST_UNWANTED and is_thing
    if not wanted and denial["no"]:  # it also opens "No. 5" and the words of a sign: "no entry", "no swimming"
        is_plural = len(said) == 1 and said[0].endswith("s") and not said[0].endswith("ss")
        return is_plural or (concept is not None and not said[-1].endswith("ing"))
    # "No" is also "in the" in Portuguese.
    return (concept is not None or (len(said) == 1 and not wanted)) and all(
        usage_of(word).is_english and not usage_of(word).is_foreign for word in words(wanted)
    )


def _concept(thing: str, vocabulary: Vocabulary) -> int | None:
    """Even with a typo, which the search will mend."""
    if (concept := vocabulary.find(thing)) is not None or usage_of(word := fold(thing)).is_english:
        return concept
    return vocabulary.find(likeliest_spelling(word, vocabulary) or thing)


def _wears(wanted: str, vocabulary: Vocabulary) -> bool:
    """Whether it names a person or an animal."""
    named = (concept for concept in map(vocabulary.find, words(wanted)) if concept is not None)
    return any(vocabulary.sections[concept] in ("people", "animals") for concept in named)


def _is_whole(concept: int, vocabulary: Vocabulary) -> bool:
    """Whether it is something in a scene, rather than a part of someone or of what they wear or use."""
    root = vocabulary.lineage(concept)[-1]
    return vocabulary.names[root] == "person" or vocabulary.sections[concept] in ("animals", "vehicles", "buildings")
