"""Numbers as people write them: "12", "twelve", "twice", "3rd", "twenty-first"."""

import re

ORDINALS = (
    *("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth", "eleventh"),
    *("twelfth", "thirteenth", "fourteenth", "fifteenth", "sixteenth", "seventeenth", "eighteenth", "nineteenth"),
)
CARDINALS = {
    word: value
    for value, words in enumerate(
        [
            *("one|an|a", "two|a couple of|a couple|couple of|couple", "three", "four", "five", "six", "seven"),
            *("eight", "nine", "ten", "eleven", "twelve|dozen", "thirteen", "fourteen", "fifteen", "sixteen"),
            *("seventeen", "eighteen", "nineteen"),
        ],
        start=1,
    )
    for word in words.split("|")
} | {word: 10 * tens for tens, word in enumerate("twenty thirty forty fifty sixty seventy eighty ninety".split(), 2)}  # noqa: SIM905
_VALUES = (
    CARDINALS
    | {word: value for value, word in enumerate(ORDINALS, start=1)}
    | {"twentieth": 20, "thirtieth": 30, "once": 1, "twice": 2, "thrice": 3}
)
_FACTORS = {"dozen": 12, "hundred": 100, "thousand": 1000}


def number_in(text: str) -> int | None:
    """The one that its figures or words make together."""
    if figures := re.search(r"\d{1,3}(?:[, ]\d{3}){1,2}\b|\d{1,9}", text):
        return int(re.sub(r"\D", "", figures[0]))
    said, total = re.findall("[a-z]+", text.lower()), 0
    for word in said:
        if word in _FACTORS:
            total += (total % 1000 or 1) * _FACTORS[word] - total % 1000
        elif word not in ("a", "an"):
            total += _VALUES.get(word, 0)
    return total or (1 if {"a", "an"} & set(said) else None)
