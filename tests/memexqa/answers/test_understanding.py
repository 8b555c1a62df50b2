"""With the parser's real weights."""

from datetime import date
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memexqa import BadInput
from memexqa.answers.chips import chips_of
from memexqa.answers.parsing.network import Parser
from memexqa.answers.parsing.training.grammar import PHRASINGS, Grammar
from memexqa.answers.understanding import understand
from memexqa.search.names import Names
from memexqa.search.saying import phrase
from memexqa.search.sentence import read_sentence

TODAY = date(2024, 11, 20)
NAMES = Names()
for person in ("Maya", "Tom Okafor", "Rose", "May", "Will"):
    NAMES.add("person", person)
NAMES.add_place("Lisbon", "PT", "Lisbon", "Portugal")
NAMES.add_place("Reading", "GB", "England", "United Kingdom")
NAMES.add_place("San Francisco", "US", "California", "United States")
NAMES.add_place("Kuala Lumpur", "MY", "Kuala Lumpur", "Malaysia")


@pytest.mark.parametrize(
    ("question", "chips"),
    {
        "when did we last ski": "when, last | ski",
        "Can you tell me when we first spotted a red panda?": "when, first | red panda",
        "wehn did we last see a giraffe": "when, last | giraffe",
        "Will you check if we saw a hot dog in Lisbon?": "yes or no | hot dog | in Lisbon",
        "Show me photos where Maya is swimming": "show | swimming | with Maya",
        "a man who is fishing": "show | a man who is fishing",
        "I'm clearing out my phone. How many Lisbon pictures are on my camera roll?": "how many photos | in Lisbon",
        "I bought a lamp in 2020. Where?": "where | lamp | in 2020",
        "When I was in Lisbon, did I get a shot of a quokka?": "yes or no | quokka | in Lisbon",
        "We did Lisbon. Where was the trip after that?": "where | the trip after the visit to Lisbon",
        "It's Maya's birthday soon. When was my last picture with them?": "when, last | with Maya",
        "When did we last go to the library?": "when, last | library",
        "when was i last in reading with may": "when, last | in Reading | with May",
        "where did we eat ramen two summers ago": "where | ramen | in summer 2023",
        "what did we do the day after last Christmas": "what happened | on 27 December 2023",
        "What was the total on my last receipt from Acme Foods?": "read the words, last | receipt from Acme Foods",
        "What colour was the hat in the photo of a boy on a swing at night?": (
            "look at the photos | boy on a swing at night"
        ),
        "How long did the Lisbon trip last?": "how long | in Lisbon",
    }.items(),
)
def test_a_question_becomes_a_plan(question, chips):
    assert " | ".join(chip.label for chip in chips_of(understand(question, NAMES, TODAY))) == chips


@pytest.mark.parametrize(
    ("search", "read"),
    {
        "trams in lisbno": "of “trams” in Lisbon",
        "San Fransisco": "in San Francisco",
        "photos from Portgual": "in Portugal",
        "with Mayya": "with Maya",
        "tom okafro": "with Tom Okafor",
        "bridges in sf": "of “bridges” in San Francisco",
        "KL at 2020": "in Kuala Lumpur in 2020",
        "pizza in NYC": "of “pizza” in New York",
        "with Tim": "of “Tim”",
        "rope": "of “rope”",
        "wall": "of “wall”",
    }.items(),
)
def test_a_search_forgives_a_slip_in_a_name_but_takes_no_word_for_one(search, read):
    assert phrase(read_sentence(search, NAMES, TODAY)) == read


PIECES = "when did we last how many in with not or and May Rose's Tom Lisbon sf dogs 2020 summer my brother the day after trip best ten at three home , . ? ' \" ( é 東".split()  # noqa: E501, SIM905


@settings(derandomize=True, deadline=None, database=None, max_examples=120)
@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=12).map(" ".join) | st.text(min_size=1, max_size=40))
def test_any_text_gives_a_plan_that_can_be_put_into_words(text):
    try:
        asked = understand(text, NAMES, TODAY)
    except BadInput:
        return
    assert chips_of(asked)[0].label


def test_words_past_the_models_reach_do_no_harm():
    assert understand("When did we see Maya? " + "so, " * 480, NAMES, TODAY).filter


def test_every_phrasing_expands_and_training_learns_what_is_served():
    from memexqa.answers.parsing.training.fitting import fit

    grammar, chance = Grammar(PHRASINGS.read_text(encoding="utf-8"), {"caption": ["a boy runs"]}), Random(0)
    drawn = [grammar.fill(section, each, chance) for section in grammar.sections for each in section.templates * 3]
    assert not [example.text for example in drawn if set(example.text) & set("$(){}|=")]
    two = Grammar("[operation=when] 1\nwhen {thing cats}\n[operation=who] 1\nwho", {})
    trained = fit([two.draw(chance) for _ in range(320)], seed=0)
    assert any(np.any(weights) for name, weights in trained.items() if name.endswith(".up"))
    parse = Parser(trained).parse("when cats", [0, 5])
    assert (parse.labels["operation"], parse.roles) == ("when", ["frame", "thing"])
    assert Parser(trained).parse("who", [0]).labels["operation"] == "who"
