"""Words as they are compared: without case, accents or plural endings."""

import re
import unicodedata
from functools import lru_cache

# Scripts written without spaces are split into characters.
_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|[^\W_\u3040-\u30ff\u3400-\u9fff]+")
_POSSESSIVE = re.compile(r"['’]s\b|['’]")
_ACCENT = re.compile(r"[\u0300-\u036f]")
_STROKED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
# What is left of a plural without its s, and what that and the singular both become.
_ENDINGS = (
    *(("ie", "y"), ("lve", "lf"), ("nive", "nife"), ("eave", "eaf"), ("oave", "oaf"), ("arve", "arf")),
    *(("use", "u"), ("us", "u"), ("sse", "ss"), ("she", "sh"), ("che", "ch"), ("xe", "x"), ("oe", "o")),
)


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


STOP_WORDS = word_set(
    "a an the of in on at to for from by with and or is are was were be my our his her their your its some this "
    "that these those it as"
)


def fold(text: str) -> str:
    return unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFKD", text.casefold()))).translate(
        _STROKED
    )


def words(text: str) -> list[str]:
    return _WORD.findall(_POSSESSIVE.sub("", fold(text)))


@lru_cache(maxsize=1 << 16)
def stem(word: str) -> str:
    """The same for an English noun and its regular plural. It need not be a word itself."""
    if len(word) > 3 and word.endswith("s") and not word.endswith("ss"):
        word = word[:-1]
    for ending, kept in _ENDINGS:
        if word.endswith(ending) and len(word) > len(ending):
            return word.removesuffix(ending) + kept
    return word


def stemmed(text: str) -> tuple[str, ...]:
    """Every word's stem, in order: how names and phrases are compared."""
    return tuple(map(stem, words(text)))


def stems(text: str) -> list[str]:
    """Of the words that carry meaning."""
    return [stem(word) for word in words(text) if word not in STOP_WORDS]


def by_variant(variants: dict[str, str]) -> dict[str, str]:
    """From each word's variants, with spaces between them, to each variant's word."""
    return {variant: word for word, listed in variants.items() for variant in listed.split()}
