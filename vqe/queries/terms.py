"""A query's words as the matchers and the networks read them."""

from vqe.words import STOP_WORDS, stem, word_set, words

MOST_WORDS = 32  # of a query; the rest say little more about the picture
FILLERS = STOP_WORDS | word_set(
    "i me we us you he him she they them there here who what which while as into onto up down out off over has have "
    "had do does did being been but so very another other each one any all show find photo photos picture pictures pic "
    "pics image images through along near next beside behind across around towards toward above under"
)


def terms(text: str) -> list[str]:
    """The stems of the words that carry meaning, in order."""
    return [stem(word) for word in words(text) if word not in FILLERS][:MOST_WORDS]


def query_key(text: str) -> str:
    """The same for spellings of one query: "The cabins" and "photos of our cabin"."""
    return " ".join(sorted(set(terms(text))))
