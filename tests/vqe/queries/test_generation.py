import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vqe.queries import expand
from vqe.queries.generation import NEVER, Matching, match
from vqe.queries.paraphrases import Paraphrases
from vqe.queries.phrases import read_phrases
from vqe.queries.wordnet import Hierarchy
from vqe.queries.written import read_written
from vqe.siglip import Siglip

MODEL = Siglip()


def names(concepts):
    return [concept.name for concept in concepts]


def matched(text, matching):
    return match(MODEL.bank(), read_phrases(text, MODEL.bank().vocabulary).phrases, matching)


def test_wu_palmer_similarity():
    tree = Hierarchy({"root": [], "animal": ["root"], "dog": ["animal"], "cat": ["animal"], "car": ["root"]})
    assert tree.wu_palmer("dog", "cat") == pytest.approx(0.6667, abs=1e-4)
    assert tree.wu_palmer("dog", "car") == pytest.approx(0.4)


def test_a_name_or_synonym_weighs_one_and_ends_the_search():
    found = expand(MODEL, "The Kids with HOT DOGS").named
    assert [(c.name, c.weight, c.matcher) for c in found] == [("child", 1, "exact"), ("hot dog", 1, "exact")]


def test_wordnet_finds_what_a_word_is_a_kind_of():
    best = matched("whippet", Matching(0.85, NEVER))[0]
    assert (best.name, best.matcher) == ("greyhound", "wordnet")
    assert 0.85 <= best.weight < 1


def test_word_vectors_give_at_most_three_near_concepts():
    found = matched("holiday", Matching(NEVER, 0.4))
    assert len(found) == 3
    assert "christmas" in names(found)
    assert {concept.matcher for concept in found} == {"word_vector"}


@pytest.mark.parametrize(
    ("text", "named", "negated"),
    [
        ("beach without dogs", ["beach"], ["dog"]),
        ("beach with no dogs or people", ["beach"], ["dog", "person"]),
        ("no dogs on the beach", ["beach"], ["dog"]),
        ("animals but not the cat", ["animal"], ["cat"]),
        ("food except hot dogs", ["food"], ["hot dog"]),
        ("street without red cars", ["street"], []),  # blue ones may stay
        ("beach without whippets", ["beach"], []),  # only an exact match is negated
        ("Beach, or not", ["beach"], []),
    ],
)
def test_a_denial_negates_the_next_noun_phrase(text, named, negated):
    found = expand(MODEL, text)
    denied = match(MODEL.bank(), read_phrases(text, MODEL.bank().vocabulary).denied)
    assert (names(found.named), names(denied)) == (named, negated)
    assert not set(negated) & set(names(found.learned))


@settings(derandomize=True, deadline=None, database=None, max_examples=30)
@given(
    st.lists(
        st.sampled_from(["no", "or", "the", "dog", "hot", "with", "red", "猫"]) | st.text(max_size=20), max_size=80
    )
)
def test_any_text_gives_weights_between_zero_and_one(said):
    found = expand(MODEL, " ".join(said))
    assert all(0 < concept.weight <= 1 for concept in (*found.named, *found.learned))


def test_the_text_tower_tells_a_paraphrase_from_a_neighbour():
    encode = MODEL.text_encoder().encode
    known = Paraphrases(MODEL.bank(), np.stack([encode("holiday"), encode("cabin")]))
    found = {text: known.of(encode(text)) for text in ("chalet", "vacation", "cabin crew", "garage")}
    assert found == {"chalet": [1], "vacation": [0], "cabin crew": [], "garage": []}


def test_written_queries_name_concepts_of_the_vocabulary():
    assert {name for _, concepts in read_written() for name in concepts} <= set(MODEL.bank().vocabulary.names)
