import pytest

from vqe.vocabulary import parse_vocabulary, read_vocabulary
from vqe.words import stem, words


@pytest.mark.parametrize(
    "pair",
    ["dog dogs", "puppy puppies", "cookie cookies", "bus buses", "house houses", "glass glasses", "beach beaches",
     "box boxes", "wolf wolves", "knife knives", "leaf leaves", "tomato tomatoes", "shoe shoes", "ski skis",
     "monkey monkeys", "walrus walruses", "pie pies", "wave waves", "menu menus"],
)  # fmt: skip
def test_a_noun_and_its_plural_share_a_stem(pair):
    assert len(set(map(stem, pair.split()))) == 1


@pytest.mark.parametrize("pair", ["car care", "plan plane", "cap cape", "bar bare"])
def test_different_words_keep_apart(pair):
    assert len(set(map(stem, pair.split()))) == 2


def test_words_lose_case_accents_and_possessives():
    assert words("Zoë’s CAFÉ_2 in Tromsø, 東京") == ["zoe", "cafe", "2", "in", "tromso", "東", "京"]


def test_the_vocabulary_reads_parents_synonyms_and_exclusions():
    found = parse_vocabulary("# note\n[a]\npet ! car\n  dog: pup, hound\n    pug\n  cat\n\n[b]\ncar\n")
    assert (found.names, found.parents) == (["pet", "dog", "pug", "cat", "car"], [-1, 0, 1, 0, -1])
    assert (found.exclusions, found.sections[-1], found.find("The Hounds")) == ([(0, 4)], "b", 1)


def test_every_shipped_name_finds_its_own_concept():
    vocabulary = read_vocabulary()
    assert [vocabulary.find(name) for name in vocabulary.names] == list(range(len(vocabulary.names)))
    assert vocabulary.find("hiked") == vocabulary.find("hiking") is not None
