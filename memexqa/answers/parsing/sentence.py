"""A question with its names linked and its words' roles known."""

from dataclasses import dataclass
from datetime import date

from memexqa.answers.parsing.labels import STAND_INS
from memexqa.answers.parsing.network import shipped_parser
from memexqa.answers.particulars import Particulars, read_particulars
from memexqa.search import plan
from memexqa.search.linking import Mention
from memexqa.search.names import Names
from memexqa.search.sentence import read_mentions
from memexqa.search.times.phrases import number_in
from memexqa.search.tokens import Tokens
from memexqa.search.wording import PHOTO_WORDS, is_function_word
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
    roles: list[str]  # by token
    particulars: Particulars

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
    said = read_particulars(text)
    sentence = _parsed(said, names, today, describing_words=0)
    if said.text != text and sentence.labels["operation"] == "show" and not sentence.label("visit"):
        said = Particulars(text) if not sentence.label("order") else said  # a description stays as it was written
        sentence = _parsed(said, names, today, describing_words=0)
    if sentence.mentions and sentence.labels["operation"] in ("show", "look"):
        # In a description of a picture, "at night" and "in Miami shirts" are no time and no place.
        described = [sentence.tokens[start:end] for start, end in sentence.spans_as("thing")]
        count = sum(not (is_function_word(token.word) or token.is_name) for words in described for token in words)
        if count > 1:
            return _parsed(said, names, today, count)
    return sentence


def _parsed(said: Particulars, names: Names, today: date, describing_words: int) -> Sentence:
    tokens = Tokens(said.text)
    mentions = sorted(read_mentions(tokens, names, today, describing_words), key=lambda mention: mention.start)
    parse = shipped_parser().parse(*_with_stand_ins(tokens, mentions))
    roles = [
        "frame" if role == "thing" and _is_framing(token.word) and 1 - chance < SURELY_A_THING else role
        for token, role, chance in zip(tokens, parse.roles, parse.frame_chances, strict=True)
    ]
    for mention in mentions:
        inside = range(mention.start, mention.end)
        role = next((parse.roles[at] for at in inside if parse.roles[at] != "frame"), "thing")
        is_chat = _stand_in(mention) and parse.frame_chances[mention.start] >= SURELY_CHAT and len(mentions) > 1
        roles[mention.start : mention.end] = ["frame" if is_chat else role] * len(inside)
        if _is_an_age(tokens, mention):
            roles[mention.end : mention.end + 2] = ["frame", "age"]
        is_last_verb = tokens.word_at(mention.start - 1) == "did" and mention.end == len(tokens) - 1
        if is_last_verb and _stand_in(mention) == STAND_INS["person"] and not is_function_word(tokens[-1].word):
            roles[-1] = "thing"  # "When did Tom retire?" is not about any photo of Tom
    labels = _consistent(parse.labels, roles, tokens)
    return Sentence(tokens, mentions, labels, parse.certainty["operation"], roles, said)


def _is_an_age(tokens: Tokens, mention: Mention) -> bool:
    """Whether a person is followed by "at three", and that by no noun."""
    at, after = mention.end + 1, tokens.word_at(mention.end + 2)
    if _stand_in(mention) != STAND_INS["person"] or tokens.word_at(mention.end) not in ("at", "aged"):
        return False
    is_number = number_in(tokens.word_at(at)) is not None and tokens.word_at(at) not in ("a", "an")
    return is_number and not tokens[at].claimed and (not after or (is_function_word(after) and after != "of"))


def _consistent(labels: dict[str, str], roles: list[str], tokens: Tokens) -> dict[str, str]:
    """Settles what the heads, which are told apart from each other, disagree on."""
    if labels["operation"] == "look" and _counts_company(tokens, roles):
        return labels | {"operation": "count", "unit": "people"}
    if labels["operation"] == "look" and labels["unit"] == "people" and "thing" not in roles:
        return labels | {"operation": "count"}  # there is no picture to look at
    # A sentence model holds opposites close together, so "before" or "after", where it is said, decides the side.
    reach, _, side = labels["relation"].rpartition("_")
    said = {token.word for token in tokens if not token.claimed} & {"before", "after"}
    if len(said) == 1 and (side in ("before", "after") or (side == "none" and "anchor" in roles)):
        side = said.pop()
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
