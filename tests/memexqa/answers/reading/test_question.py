import pytest

from memexqa.answers.reading.question import Question, roots, spellings


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("I bought a lamp in May. Where?", "where"),
        ("What was the last time we went hiking?", "when"),
        ("Who was there when we cut the cake?", "who"),
        ("What did we eat when we were in Rome?", "what"),
        ("When does the warranty end?", "what"),
        ("How many times did we go bowling?", "times"),
        ("How many candles were on the cake?", "number"),
        ("What colour was the van?", "colour"),
        ("What color was the hat in the photo of a man who is doing tricks?", "colour"),
        ("What's the name of that amazing hotel?", "name"),
        ("What was Ana doing?", "doing"),
    ],
)
def test_the_question_word_says_what_kind_of_answer_is_wanted(text, kind):
    assert Question(text).kind == kind


@pytest.mark.parametrize(
    ("text", "focus"),
    [
        ("What's the name of that amazing hotel in Leeds?", "hotel"),
        ("What kind of pie did we bake?", "pie"),
        ("Who won?", ""),
    ],
)
def test_the_focus_is_the_thing_asked_for(text, focus):
    assert Question(text).focus == focus


def test_a_verb_is_found_in_any_of_its_forms():
    assert roots("hike") == roots("hiked") == roots("hiking")
    assert {"hike", "hiked", "hiking"} <= spellings("hiking")
    assert {"shop", "shopped"} <= spellings("shopping")
