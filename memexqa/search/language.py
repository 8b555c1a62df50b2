"""The query language: AND, OR, NOT, brackets, phrases, weights, score ranges, prefixes, and order in a video.

    query  = and {"OR" and}
    and    = unary {["AND"] unary}
    unary  = ("NOT" | "-") unary | [prefix ":"] atom ["^" weight] ["/[" low "," high "]"]
    atom   = words | '"' phrase '"' | "(" query ")"
           | "TBefore(" query "," query ")" | "TWindow(" seconds "," query "," query ")"

Plain words that stand together are read as a sentence.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from typing import NoReturn, cast

from msgspec.structs import replace

from memexqa.errors import BadInput
from memexqa.search import plan
from memexqa.search.linking import during, named_place
from memexqa.search.names import Names
from memexqa.search.plan import Content, Filter, Modality, all_of, any_of
from memexqa.search.recorded_wording import read_order, read_recorded, read_words
from memexqa.search.sentence import read_conditions, read_sentence
from memexqa.search.times import find_times
from memexqa.search.tokens import Tokens
from vqe.words import words

DEEPEST = 32
MOST_TERMS = 32
HEAVIEST = 100

_MODALITIES = ("visual", "text", "caption", "tag", "speech", "sound", "print")
_PAPERS_PREFIXES = {"asr": "speech", "audio": "sound", "ocr": "print"}
_PREFIX = "|".join((*_MODALITIES, *_PAPERS_PREFIXES, "person", "place", "album", "folder", "date", "kind"))
_ENDS = ("end", "close", "comma")
_NUMBER = r"(?:\d+(?:\.\d*)?|\.\d+)"
_TOKEN = re.compile(
    rf"""(?P<phrase>["“][^"“”]*["”])|(?P<timed>(?i:TBefore|TWindow)\()|(?P<open>\()|(?P<close>\))|(?P<operator>(?:AND|OR|NOT)(?![^\s()"]))
    |(?P<minus>(?<![^\s(])-(?=[^\W\d]|["(“]))|(?P<prefix>(?i:{_PREFIX}):)|(?P<weight>\^{_NUMBER})
    |(?P<range>/\[\s*{_NUMBER}\s*,\s*{_NUMBER}\s*\])|(?P<word>(?:(?!/\[)[^\s()"“”^])+)|(?P<stray>\S)""",
    re.VERBOSE,
)
# Brackets, quotation marks and colons occur in sentences too. These do not.
_UNMISTAKABLE = re.compile(rf"(?<![^\s(-])(?i:{_PREFIX}):\S|[\w\")]\^\d|[\w\")]/\[|(?i:\bT(?:Before|Window)\()")
# Nor is an operator at the end of "Portland, OR" or "a sign that says DO NOT" one.
_SHOUTED = re.compile(r"(?:,|\b(?!AND|OR|NOT)[A-Z]{2,}) (?:AND|OR|NOT)$")


class QueryError(BadInput):
    def __init__(self, query: str, position: int, problem: str) -> None:
        near = repr(query[position : position + 20]) if position < len(query) else "the end"
        super().__init__(f"{problem} at character {position + 1} of the query, at {near}.")
        self.position = position


@dataclass(frozen=True)
class _Token:
    kind: str
    text: str
    start: int


def read_search(text: str, names: Names, today: date) -> Filter:
    """Whether it is a query or a sentence."""
    return compile_query(text, names, today) or _dictation(text, names, today) or read_sentence(text, names, today)


def compile_query(text: str, names: Names, today: date) -> Filter | None:
    """None if `text` is an ordinary sentence."""
    tokens = list(_tokens(text))
    kinds = {token.kind for token in tokens}
    asks = text.rstrip().endswith("?")
    # In a sentence typed all in capitals, AND is only a word.
    certain = bool(_UNMISTAKABLE.search(text)) or ("operator" in kinds and not text.isupper() and not asks)
    if not certain and "phrase" in kinds and (quotation := _quotation(text, names, today)):
        return quotation
    if not certain and (asks or not (kinds & {"minus", "operator"} or ("phrase" in kinds and not _is_prose(tokens)))):
        return None
    try:
        return _Parser(text, tokens, names, today).parse()
    except QueryError:
        if certain and not _SHOUTED.search(text):
            raise
        return None


def _tokens(text: str) -> Iterator[_Token]:
    """A comma is part of a word, except directly inside TBefore or TWindow."""
    brackets, at = [], 0
    while found := _TOKEN.search(text, at):
        kind, said = str(found.lastgroup), found[0]
        if kind in ("open", "timed"):
            brackets.append(kind)
        elif kind == "close":
            del brackets[-1:]
        elif kind == "word" and brackets[-1:] == ["timed"] and "," in said:
            kind, said = ("comma", ",") if said[0] == "," else (kind, said.partition(",")[0])
        yield _Token(kind, said, found.start())
        at = found.start() + len(said)


def _quotation(text: str, names: Names, today: date) -> Filter | None:
    """As in: Maya says "cheese" in Lisbon. No name or date is looked for inside the quotation marks."""
    end = max(text.rfind('"'), text.rfind("”")) + 1
    if (quoted := read_recorded(text[:end])) is None:
        return None
    around = Tokens(re.split('["“]', text)[0] + text[end:])
    return all_of([read_order(text) or quoted, *read_conditions(around, names, today)])


def _dictation(text: str, names: Names, today: date) -> Filter | None:
    """As in: someone says see you in May. Without quotation marks, a name or a date may be among the words or not."""
    if read_order(text) or (dictated := read_words(text)) is None:
        return None
    conditions = read_conditions(Tokens(text), names, today)
    if all(isinstance(condition, plan.OfKind) for condition in conditions):
        return all_of([dictated, *conditions])
    quotations = [leaf for leaf in plan.leaves(dictated) if isinstance(leaf, Content) and leaf.phrase]
    return any_of([*quotations, read_sentence(text, names, today)])


def _is_prose(tokens: list[_Token]) -> bool:
    """A long sentence that quotes a sign describes a picture; it does not ask for those words in a caption."""
    return sum(token.kind == "word" for token in tokens) > 3


class _Parser:
    def __init__(self, text: str, tokens: list[_Token], names: Names, today: date) -> None:
        self._text, self._names, self._today = text, names, today
        self._tokens = [*tokens, _Token("end", "", len(text))]
        self._at = self._terms = 0

    def parse(self) -> Filter:
        found = self._either(None, 0)
        if self._next.kind != "end":
            self._fail("This bracket closes nothing")
        return found

    @property
    def _next(self) -> _Token:
        return self._tokens[self._at]

    def _take(self, kind: str, text: str | None = None) -> _Token | None:
        token = self._next
        if token.kind != kind or text not in (None, token.text):
            return None
        self._at += 1
        return token

    def _fail(self, problem: str, token: _Token | None = None) -> NoReturn:
        raise QueryError(self._text, (token or self._next).start, problem)

    def _either(self, prefix: str | None, depth: int) -> Filter:
        parts = [self._both(prefix, depth)]
        while self._take("operator", "OR"):
            parts.append(self._both(prefix, depth))
        return any_of(parts)

    def _both(self, prefix: str | None, depth: int) -> Filter:
        parts = [self._unary(prefix, depth)]
        while self._take("operator", "AND") or (self._next.kind not in _ENDS and self._next.text != "OR"):
            parts.append(self._unary(prefix, depth))
        return all_of(parts)

    def _unary(self, prefix: str | None, depth: int, one_word: bool = False) -> Filter:
        if depth > DEEPEST:
            self._fail(f"The query nests deeper than {DEEPEST} levels")
        if self._take("operator", "NOT"):
            return plan.Not(self._unary(prefix, depth + 1))
        if self._take("minus"):
            return plan.Not(self._unary(prefix, depth + 1, one_word=True))
        if given := self._take("prefix"):
            prefix, one_word = given.text[:-1].lower(), True
            prefix = _PAPERS_PREFIXES.get(prefix, prefix)
        one_word |= prefix in ("person", "tag", "date", "kind")
        if opening := self._take("open"):
            found = self._either(prefix, depth + 1)
            if not self._take("close"):
                self._fail("This bracket is never closed", opening)
        elif opening := self._take("timed"):
            found = self._timed(opening, prefix, depth + 1)
        else:
            found = self._term(prefix, one_word)
        return self._modified(found)

    def _timed(self, opening: _Token, prefix: str | None, depth: int) -> Filter:
        seconds = None
        if opening.text.lower() == "twindow(":
            given = self._take("word")
            if not (given and re.fullmatch(f"{_NUMBER}s?", given.text) and self._take("comma")):
                self._fail("TWindow begins with a number of seconds and a comma", given)
            seconds = float(given.text.removesuffix("s"))
        first = self._either(prefix, depth)
        if not self._take("comma"):
            self._fail("A comma and a second thing are expected")
        second = self._either(prefix, depth)
        if not self._take("close"):
            self._fail("This bracket is never closed", opening)
        if not (plan.ranks(first) and plan.ranks(second)):
            self._fail("Only what is seen, said, heard or printed has a time in a video", opening)
        return plan.Timed(first, second, seconds)

    def _term(self, prefix: str | None, one_word: bool) -> Filter:
        first = self._next
        self._terms += 1
        if self._terms > MOST_TERMS:
            self._fail(f"The query has more than {MOST_TERMS} terms")
        if self._take("phrase"):
            text = first.text[1:-1].strip()
        elif self._take("word"):
            said = [first.text]
            # A weight or a range belongs to the one word before it.
            while (
                not one_word
                and self._next.kind == "word"
                and self._tokens[self._at + 1].kind not in ("weight", "range")
            ):
                said.append(self._next.text)
                self._at += 1
            text = " ".join(said)
        elif first.kind == "stray" and first.text in '"“”':
            self._fail("This quotation mark is never closed")
        else:
            self._fail("A word, a phrase or a bracket is expected")
        if not words(text):
            self._fail("There is nothing to look for", first)
        if prefix is None and first.kind == "word":
            return read_sentence(text, self._names, self._today)
        return self._field(prefix or "any", text, first)

    def _field(self, prefix: str, text: str, token: _Token) -> Filter:
        key, names = tuple(words(text)), self._names
        match prefix:
            case "person":
                return plan.Labelled("person", text, tuple(names.people.get(key, ())))
            case "album" | "folder":
                known = names.albums if prefix == "album" else names.folders
                holding = (
                    name for its, same in known.items() if f" {' '.join(key)} " in f" {' '.join(its)} " for name in same
                )
                return plan.Labelled("album" if prefix == "album" else "folder", text, tuple(holding))
            case "place":
                return named_place(text, names) or plan.InPlace(text)
            case "date":
                return self._dates(text, token)
            case "kind":
                if key[0].removesuffix("s") not in ("photo", "video"):
                    self._fail("A kind is photo or video", token)
                return plan.OfKind("photo" if key[0].startswith("photo") else "video")
        content = Content(text, cast(Modality, prefix), phrase=token.kind == "phrase")
        return self._field("person", text, token) if prefix == "any" and key in names.people else content

    def _dates(self, text: str, token: _Token) -> Filter:
        ends = []
        for part in text.split("..", 1):
            times = find_times(f"in {part}", self._today, southern=self._names.southern) if part else []
            if part and len(times) != 1:
                self._fail("This is no date; write one like 2023, 2023-10, 2023-10-06 or 2019..2021", token)
            ends.append(during(times[0]) if times else plan.During(""))
        start, end = ends[0], ends[-1]
        if len(ends) == 1:
            return start
        if start.yearly and end.yearly and not (start.first or end.last):
            return plan.During(f"in {text}", yearly=(start.yearly[0], end.yearly[1]))
        if any(one.label and not (one.first and one.last) for one in ends) or (start.first or date.min) > (
            end.last or date.max
        ):
            self._fail("A range runs from an earlier date to a later one", token)
        return plan.During(f"in {text}", start.first, end.last)

    def _modified(self, found: Filter) -> Filter:
        while token := self._take("weight") or self._take("range"):
            numbers = [float(number) for number in re.findall(_NUMBER, token.text)]
            if not plan.ranks(found):
                self._fail("Only what a picture shows or says has a score", token)
            if token.kind == "weight" and not 0 < numbers[0] <= HEAVIEST:
                self._fail(f"A weight is above 0 and at most {HEAVIEST}", token)
            if token.kind == "range" and not numbers[0] <= numbers[1] <= 1:
                self._fail("A score range runs from low to high, within 0 to 1", token)
            found = _scored(found, numbers)
        return found


def _scored(node: Filter, numbers: list[float]) -> Filter:
    """Gives a weight, or a range of scores, to all the content in `node`."""
    if isinstance(node, plan.AllOf | plan.AnyOf):
        return replace(node, parts=tuple(_scored(part, numbers) for part in node.parts))
    if isinstance(node, plan.Timed):
        return replace(node, first=_scored(node.first, numbers), second=_scored(node.second, numbers))
    if not isinstance(node, Content):
        return node
    if len(numbers) == 1:
        return replace(node, weight=min(node.weight * numbers[0], HEAVIEST))
    return replace(node, scores=(numbers[0], numbers[1]))
