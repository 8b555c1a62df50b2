"""A question with its names linked and its words' roles known."""

from dataclasses import dataclass
from datetime import date

from memexqa.answers.parsing.labels import STAND_INS
from memexqa.answers.parsing.network import shipped_parser
from memexqa.search import plan
from memexqa.search.linking import Mention
from memexqa.search.names import Names
from memexqa.search.numbers import CARDINALS
from memexqa.search.relations import is_kin
from memexqa.search.sentence import read_mentions
from memexqa.search.tokens import Tokens
from memexqa.search.wording import ARTICLES, DETERMINERS, PHOTO_WORDS, is_function_word
from vqe.vocabulary import read_vocabulary
from vqe.words import STOP_WORDS

# A word that is wrongly kept gives "I don't know", but a name that is wrongly dropped gives a false answer.
SURELY_CHAT = 0.9
SURELY_A_THING = 0.9  # what it takes for a word that mostly frames a question, such as "show"

Span = tuple[int, int]


@dataclass
class Sentence:
    tokens: Tokens
    mentions: list[Mention]
    labels: dict[str, str]
    certainty: float  # of the operation
    least_certainty: float  # of any label
    roles: list[str]  # by token

    def label(self, head: str) -> str | None:
        return None if self.labels[head] == "none" else self.labels[head]

    def mentions_as(self, *roles: str) -> list[Mention]:
        return [mention for mention in self.mentions if self.roles[mention.end - 1] in roles]

    def spans_as(self, role: str) -> list[Span]:
        """The runs of words with that role that name nothing linked. Small words between two join them."""
        spans: list[Span] = []
        for at, token in enumerate(self.tokens):
            if self.roles[at] == role and not token.claimed:
                between = self.tokens[spans[-1][1] : at] if spans else None
                joins = between is not None and all(t.word in STOP_WORDS and not t.claimed for t in between)
                spans.append((spans.pop()[0] if joins and not token.opens else at, at + 1))
        return spans

    def said_as(self, role: str) -> str:
        """Those words as they were written, linked or not, without a possessive."""
        said = " ".join(token.text for token, its in zip(self.tokens, self.roles, strict=True) if its == role)
        return said.removesuffix("'s").removesuffix("’s")


def parse_sentence(text: str, names: Names, today: date) -> Sentence:
    sentence = _parsed(text, names, today, describing_words=0)
    if sentence.mentions and sentence.labels["operation"] in ("show", "look"):
        # In a description of a picture, "at night" and "in Miami shirts" are no time and no place.
        described = [sentence.tokens[start:end] for start, end in sentence.spans_as("thing")]
        count = sum(not (is_function_word(token.word) or token.is_name) for words in described for token in words)
        if count > 1:
            return _parsed(sentence.tokens.text, names, today, count)
    return sentence


def _parsed(text: str, names: Names, today: date, describing_words: int) -> Sentence:
    tokens = Tokens(text)
    mentions = sorted(read_mentions(tokens, names, today, describing_words), key=lambda mention: mention.start)
    parse = shipped_parser().parse(*_with_stand_ins(tokens, mentions))
    if (named := _with_capitals(tokens, parse.roles, names)) != text:
        return _parsed(named, names, today, describing_words)
    is_statement = parse.labels["operation"] in ("remember", "forget", "recall")
    given = [("name" if is_statement else "thing") if role == "someone" else role for role in parse.roles]
    roles = [
        "frame" if role == "thing" and _is_framing(token.word) and 1 - chance < SURELY_A_THING else role
        for token, role, chance in zip(tokens, given, parse.frame_chances, strict=True)
    ]
    for mention in mentions:
        inside = range(mention.start, mention.end)
        role = next((given[at] for at in inside if given[at] not in ("frame", "nth", "day")), "thing")
        is_aside = len(mentions) > 1 or (isinstance(mention.filter, plan.During) and "thing" in roles[: mention.start])
        is_chat = _stand_in(mention) and parse.frame_chances[mention.start] >= SURELY_CHAT and is_aside
        roles[mention.start : mention.end] = ["frame" if is_chat else role] * len(inside)
        if _is_an_age(tokens, mention):
            roles[mention.end : mention.end + 2] = ["frame", "age"]
        is_last_verb = tokens.word_at(mention.start - 1) == "did" and mention.end == len(tokens) - 1
        if is_last_verb and _stand_in(mention) == STAND_INS["person"] and not is_function_word(tokens[-1].word):
            roles[-1] = "thing"  # "When did Tom retire?" is not about any photo of Tom
    if parse.labels["comparison"] == "none" and parse.labels["operation"] not in ("show", "read", "look"):
        _mark_anchor(tokens, roles)
    labels = _consistent(parse.labels, roles, tokens)
    return Sentence(tokens, mentions, labels, parse.certainty["operation"], min(parse.certainty.values()), roles)


def _with_capitals(tokens: Tokens, roles: list[str], names: Names) -> str:
    """Gives one to each name that was typed without, so that "rose" is linked and "zelda" is not sought by looks."""
    letters = list(tokens.text)
    for token, role in zip(tokens, roles, strict=True):
        may_be_name = (token.word,) in names.people or not (
            is_function_word(token.word) or read_vocabulary().find(token.word) is not None
        )
        if role == "someone" and not token.claimed and may_be_name and not is_kin(token.word):
            letters[token.start] = token.text[0].upper()
    return "".join(letters)


def _mark_anchor(tokens: Tokens, roles: list[str]) -> None:
    """What follows "before the" is reckoned from, whichever other role the parser gave it."""
    for at in range(2, len(tokens)):
        if (
            tokens[at - 2].word in ("before", "after")
            and not tokens[at - 2].claimed
            and tokens[at - 1].word in DETERMINERS
        ):
            while at < len(tokens) and roles[at] in ("thing", "rival") and not tokens[at].claimed:
                roles[at], at = "anchor", at + 1


def _is_an_age(tokens: Tokens, mention: Mention) -> bool:
    """Whether a person is followed by "at three", and that by no noun."""
    at, after = mention.end + 1, tokens.word_at(mention.end + 2)
    if _stand_in(mention) != STAND_INS["person"] or tokens.word_at(mention.end) not in ("at", "aged"):
        return False
    is_number = (said := tokens.word_at(at)).isdecimal() or (said in CARDINALS and said not in ARTICLES)
    return is_number and not tokens[at].claimed and (not after or (is_function_word(after) and after != "of"))


def _consistent(labels: dict[str, str], roles: list[str], tokens: Tokens) -> dict[str, str]:
    """Settles what the heads, which are told apart from each other, disagree on."""
    if labels["operation"] == "look" and _counts_company(tokens, roles):
        return labels | {"operation": "count", "unit": "people"}
    if labels["operation"] == "look" and labels["unit"] == "people" and "thing" not in roles:
        return labels | {"operation": "count"}  # there is no picture to look at
    if labels["operation"] == "read" and labels["comparison"] == "none" and "rival" in roles:
        labels = labels | {"operation": "exists"}  # "A or B?" that asks for no winner asks for either
    said = tokens.key(0, len(tokens))
    if labels["operation"] == "who" and said[1:2] in (("took",), ("shot",)) and PHOTO_WORDS.intersection(said[2:4]):
        return labels | {"operation": "unsupported"}  # no photo shows who held the camera
    if labels["refers"] == "narrow" and "instead" in said:
        labels = labels | {"refers": "swap"}
    if labels["comparison"] != "none":  # "how long after", "more recent"
        return labels | {"relation": "none" if "anchor" not in roles else labels["relation"], "order": "none"}
    # A sentence model holds opposites close together, so "before" or "after", where it is said, decides the side.
    reach, _, side = labels["relation"].rpartition("_")
    sides = {token.word for token in tokens if not token.claimed} & {"before", "after"}
    if len(sides) == 1 and (side in ("before", "after") or (side == "none" and "anchor" in roles)):
        side = sides.pop()
    counts_trips = labels["operation"] == "count" and labels["unit"] == "trips"  # and the next trip is always one
    return labels | {"relation": f"{reach}_{side}" if reach and not (counts_trips and reach == "trip") else side}


def _counts_company(tokens: Tokens, roles: list[str]) -> bool:
    """Whether it asks how many people there were at some time or place, rather than in some picture."""
    said = {token.word for token in tokens}
    things = {token.word for token, role in zip(tokens, roles, strict=True) if role == "thing" and not token.claimed}
    return {"many", "people"} <= said and things <= {"people"} and said.isdisjoint(PHOTO_WORDS)


def _is_framing(word: str) -> bool:
    return is_function_word(word) and read_vocabulary().find(word) is None


def _with_stand_ins(tokens: Tokens, mentions: list[Mention]) -> tuple[str, list[int]]:
    """The text that the parser reads, and where each token is in it."""
    plain, text, done = tokens.text.replace("’", "'"), "", 0
    starts: list[int] = []
    for mention in filter(_stand_in, mentions):
        first, last = tokens[mention.start], tokens[mention.end - 1]
        starts += [token.start - done + len(text) for token in tokens[len(starts) : mention.start]]
        text += plain[done : first.start]
        starts += [len(text)] * (mention.end - mention.start)
        text += _stand_in(mention) + "'s" * plain.endswith("'s", 0, last.end)
        done = last.end
    return text + plain[done:], starts + [token.start - done + len(text) for token in tokens[len(starts) :]]


def _stand_in(mention: Mention) -> str:
    """Albums, lessons and "my brother" are read as they were written."""
    match mention.filter:
        case plan.During():
            return STAND_INS["time"]
        case plan.InPlace():
            return STAND_INS["place"]
        case plan.Labelled(field="person"):
            return STAND_INS["person"]
    return ""
