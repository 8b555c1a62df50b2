from datetime import date

import pytest

from memexqa import BadInput, NotFound
from tests.album import LAST_YEAR, LEEDS, LISBON, shot

CASES = {
    "When did we last see apples?": date(2021, 4, 13),
    "when did i first photograph an apple": date(2021, 2, 14),
    "I ate a banana once. When was the most recent time?": date(2021, 10, 8),
    "When was I last in Lisbon?": date(2022, 3, 6),
    "When did we go to osaka": date(2021, 10, 8),
    "When were we in nice?": date(2021, 7, 20),
    "When did I last see May?": date(2022, 3, 6),
    "When did we last bump into Rose?": date(2021, 4, 13),
    "Where did I last see a banana?": "Osaka, Japan",
    "Where was my first banana photo taken?": "Sintra, Portugal",
    "Where were we on 21 July 2021?": None,
    "Where were we on July 22, 2021?": "Nice, France",
    "Which country were we in in October 2021?": "Japan",
    "Where did we go after Nice?": "Osaka, Japan",
    "Where did we travel before Osaka?": "Nice, France",
    "Which countries did we visit in 2022?": ["Portugal", "United Kingdom"],
    "Who was with me in Portugal in 2021?": ["Ivo", "May", "Rose Adler"],
    "Who was with Ivo in Sintra?": ["May"],
    "Who came on the last trip to Lisbon?": ["May"],
    "How many photos of apples do I have?": 4,
    "How many times did I have apples?": 3,
    "On how many days did I see an apple?": 2,
    "How many times have we been to Lisbon?": 2,
    "How many trips did we take in 2021?": 3,
    "How many countries have I been to?": 4,
    "How many photos did I take last year?": 1,
    "How many pictures of Ivo and May are there?": 1,
    "How many photos of Ivo or May?": 7,
    "How many photos in Lisbon without Ivo?": 2,
    "How many videos do I have?": 0,
    "How long were we in Osaka?": 8,
    "How many days did the first Lisbon trip last?": 4,
    "How long ago were we last in Nice?": (date.today() - date(2021, 7, 22)).days,
    "Did we see a banana in Japan?": True,
    "Did we see a banana in Nice?": False,
    "Have I ever been to Portugal?": True,
    "Have we been to Helsinki?": False,
    "When were we in Helsinki?": None,
    "when did i last see a walrus": None,
    "How many photos of walruses do I have?": 0,
    "When did I last see Gertrude?": None,
    "When were we at Harukoma?": date(2021, 10, 15),
    "When was the Italy trip?": date(2019, 6, 1),
    "What is my oldest photo?": date(2019, 6, 1),
    "How many people are in my photos?": 3,
    "Where do I live?": "Leeds, United Kingdom",
    "Did we go to Nice before Osaka?": True,
    "Did we go to Nice after Osaka?": False,
    "Did we go to Nice or Helsinki?": True,
    "How many trips did we take after Nice?": 2,
    "Where did we go after our first trip to Lisbon?": "Nice, France",
    "How long were we in Lisbon in total?": 6,
    "When did we come back from Osaka?": date(2021, 10, 15),
    "How many photos were NOT in Portugal in 2022": 1,
    "How many states have I visited?": None,
    "How many weeks were we in Osaka?": 1,
    "Which year did we travel most?": "2021",
    "Show me bananas": 2,
    "bananas with Ivo in Japan": 1,
    f"photos of Ivo in summer {LAST_YEAR}": 1,
}


@pytest.mark.parametrize(("question", "value"), CASES.items())
def test_a_question_gets_its_value(family, question, value):
    answer = family.ask(question, look=False)
    got = sorted(answer.value) if isinstance(answer.value, list) else answer.value
    assert (type(got), got) == (type(value), value), answer.text
    assert bool(answer.evidence) == bool(value)
    assert answer.confidence > 0.5 if value is not None else answer.confidence == 0


def test_an_answer_is_a_sentence_over_the_photos_that_prove_it(family):
    answer = family.ask("When did we last see bananas?")
    assert answer.text == "Your latest photo of “bananas” was taken on 8 October 2021 in Osaka, Japan."
    assert [(item.taken_at, item.place.city) for item in answer.evidence] == [("2021-10-08T10:00:00+09:00", "Osaka")]
    assert answer.kind == "when"


def test_no_evidence_says_what_was_not_found(family):
    assert family.ask("When were we in Helsinki with Ivo?").text == (
        "I don't know: I found no photos in Helsinki with Ivo."
    )


def test_what_cannot_be_computed_is_not_guessed(family):
    for question in ("What colour was the apple?", "How many bananas were there in Osaka?"):
        answer = family.ask(question, look=False)
        assert answer.value is None and answer.evidence


@pytest.mark.parametrize(
    "question",
    [
        "Who wasn't in Lisbon?",
        "Who was not in Lisbon?",
        "Which countries have I not visited?",
        "When is our next trip?",
        "How many photos of only Ivo?",
        "How many photos in Nice in 2021 and Lisbon in 2022?",
    ],
)
def test_a_question_that_a_plan_cannot_say_gets_no_value(family, question):
    assert family.ask(question).value is None


def test_only_some_words_prove_a_visit(library, photos):
    shot(photos, description="Dreaming of Japan")
    shot(photos, description="Lunch in Peru")
    library.add(photos)
    assert [library.ask(f"Have I been to {place}?").value for place in ("Japan", "Peru")] == [False, True]
    assert library.search("photos from Japan").total == 1


def test_a_hidden_item_gives_away_no_name(library, photos):
    path = shot(photos, people=["Ivo Marsh"])
    library.add(photos)
    library.correct(library.item_at(path).id, hidden=True)
    assert "Marsh" not in library.ask("When did I last see Ivo?").text


def test_a_taught_name_leaves_dates_and_places_alone(library, photos):
    example = shot(photos, "2019-05-10T10:00", "green", LEEDS)
    shot(photos, "2019-05-10T11:00", "blue", LEEDS)
    library.add(photos)
    for name in ("May", "Leeds"):
        library.teach(name, [example])
    assert library.ask("How many photos in Leeds on 10 May 2019?").value == 2


def test_an_answer_says_how_much_is_unread(library, photos, monkeypatch):
    shot(photos, "2020-01-01T10:00", "red")
    library.add(photos)
    for _ in range(3):
        shot(photos, "2021-01-01T10:00", "red")
    answers = []
    library.add(photos, progress=lambda left: answers.append(library.ask("When did I last see an apple?")))
    assert (answers[0].unread, answers[0].value) == (3, date(2020, 1, 1))
    assert answers[0].text.endswith("(3 files are still unread).") and answers[0].confidence < 0.3
    assert (answers[-1].unread, answers[-1].value) == (0, date(2021, 1, 1))


def test_a_guessed_date_yields_to_a_real_one(library, photos):
    shot(photos, None, "red")
    library.add(photos)
    guess = library.ask("When did I last see an apple?")
    assert "guess" in guess.text and guess.confidence <= 0.3
    shot(photos, "2015-03-04T10:00", "red")
    library.add(photos)
    assert library.ask("When did I last see an apple?").value == date(2015, 3, 4)


@pytest.mark.parametrize(
    ("question", "choices", "value"),
    [
        ("Where did I last see a banana?", ["Nice", "Osaka"], "Osaka"),
        ("When was I last in Lisbon?", ["2021", "March 2022", "2022"], "March 2022"),
        ("How many times have we been to Lisbon?", ["once", "twice", "3"], "twice"),
        ("How long were we in Osaka?", ["8 weeks", "8 days"], "8 days"),
        ("How long were we in Osaka?", ["1-5", "6-10"], "6-10"),
        ("Did we see a banana in Osaka?", ["Not true", "Correct"], "Correct"),
        ("Did we see a banana in Nice?", ["Yes", "No"], "No"),
        ("What did we eat in Sintra?", ["apple", "banana"], "banana"),
        ("Where did I last see a banana?", ["Nice", "Leeds"], None),
    ],
)
def test_choices_restrict_the_answer(family, question, choices, value):
    assert family.ask(question, choices=choices).value == value


def test_a_follow_up_refers_to_the_last_answer(library, photos):
    shot(photos, "2020-01-01T10:00", "red", LEEDS, people=["Ivo"])
    shot(photos, "2020-01-02T10:00", "red", LEEDS, people=["Ivo"])
    shot(photos, f"{LAST_YEAR}-01-01T10:00", "red", LISBON, people=["May"])
    library.add(photos)
    conversation = library.start_conversation()
    library.ask("When did I last see an apple?", conversation=conversation)
    assert library.ask("Where was that?", conversation=conversation).value == "Lisbon, Portugal"
    assert library.ask("Who was there?", conversation=conversation).value == ["May"]
    assert library.ask("How many photos are there?", conversation=conversation).value == 3
    with pytest.raises(NotFound):
        library.ask("Where was that?", conversation="unknown")


@pytest.mark.parametrize("question", ["", "  \n", "x" * 2001, "\udcff"])
def test_a_question_that_is_no_text_is_refused(family, question):
    with pytest.raises(BadInput):
        family.ask(question)
