import json
from datetime import date

import pytest
from click.testing import CliRunner

from memexqa import BadInput, NotFound
from memexqa.catalog import facts
from memexqa.cli.asking import chat as chat_command


@pytest.mark.parametrize(
    "turns",
    [
        {
            "When did we last go hiking?": date(2019, 10, 12),
            "and before that?": date(2019, 7, 6),
            "only with Maya": date(2018, 6, 10),
        },
        {
            "When did we last go hiking?": date(2019, 10, 12),
            "Who was there?": ["Maya", "Rose"],
            "and the first time?": ["Maya"],
        },
        {"How many photos in Porto?": 5, "what about Nice?": 1, "and with Maya?": 0},
        {
            "Where did we go after Porto?": "Nice, France",
            "and after that?": "San Francisco, United States",
            "how long were we there?": 6,
        },
        {
            "When was the wedding?": date(2019, 5, 18),
            "Tom Lind is my brother": "Tom Lind",
            "who was there the next day?": ["Ana", "Maya", "Rose"],
        },
        {"When was the wedding?": date(2019, 5, 18), "When did I last see Maya?": date(2019, 10, 12)},
    ],
)
def test_a_follow_up_refines_the_last_plan(chat, turns):
    for question, value in turns.items():
        answer = chat(question)
        assert (sorted(answer.value) if isinstance(value, list) else answer.value) == value, (question, answer.text)


def test_a_follow_up_to_nothing_has_no_answer(chat):
    assert chat("and before that?").value is None


def test_two_toms_get_a_question_back_only_where_it_matters(chat):
    answer = chat("When did I last see Tom?")
    assert (answer.kind, answer.value) == ("clarify", None)
    assert answer.text == "Which Tom do you mean: Tom Lind or Tom Okafor?"
    assert chat("Lind").value == date(2013, 7, 12)
    assert chat(answer.options[1].label, plan=answer.options[1].plan).value == date(2019, 5, 18)
    assert chat("When did I last see Tom in Porto?").value == date(2019, 5, 18)


def test_what_is_remembered_is_used_listed_and_forgotten(life):
    unsure = life.ask("Tom is my brother")
    assert unsure.kind == "clarify" and not life.facts()
    assert life.ask(unsure.options[0].label).text == "I'll remember that Tom Lind is your brother."
    life.ask("Remember that Rex is my dog")
    life.ask("my name is ana")
    assert life.ask("When did I last see my brother?").value == date(2013, 7, 12)
    assert life.search("my brother").total == 2
    assert life.ask("How many photos of me are there?").value == 5
    assert life.ask("Who was with me in Reading?").value == ["Tom Lind"]
    assert life.ask("Who is my brother?").value == ["Tom Lind"]
    life.ask("Forget about Rex")
    assert life.ask("What do you remember?").value == ["Tom Lind is your brother.", "You are Ana."]
    life.forget_fact(life.facts()[0].id)
    assert life.ask("When did I last see my brother?").value is None


def test_a_name_that_the_library_lacks_finds_its_kind(life):
    life.remember("Pip", "apple")
    assert [chip.label for chip in life.ask("When did I last see Pip?").chips] == ["when, last", "apple"]


@pytest.mark.parametrize("said", ["Is Maya my sister?", "Maya is wearing my hat", "Maya with my dog"])
def test_what_is_no_statement_is_not_kept(life, said):
    life.ask(said, look=False)
    assert life.facts() == []


def test_facts_are_checked_replaced_and_renamed(library):
    for name in ("Ana", "Bo"):
        library.remember(name, "me")
        library.remember(name, "My Sister")
    with library._core.database.writing() as connection:
        facts.rename(connection, "Ana", "Bo")
    assert [fact.text for fact in library.facts()] == ["You are Bo.", "Bo is your sister."]
    with pytest.raises(BadInput):
        library.remember("x" * 101, "dog")
    with pytest.raises(BadInput):
        library.remember_birth("Bo", date.max)
    with pytest.raises(NotFound):
        library.forget_fact(10**30)


def test_conversations_are_listed_read_back_and_deleted(life, chat):
    life.start_conversation()
    given = [
        chat(question) for question in ("When was the wedding?", "How many photos of Ana per year?", "Where is Tom?")
    ]
    (listed,) = life.conversations()
    assert (listed.title, listed.turns) == ("When was the wedding?", 3)
    assert life.conversation(listed.id) == given
    life.correct(given[0].evidence[0].id, hidden=True)
    assert life.conversation(listed.id)[0].evidence == given[0].evidence[1:]
    life.delete_conversation(listed.id)
    assert life.conversations() == []
    with pytest.raises(NotFound):
        chat("Where was that?")


def test_chat_keeps_the_thread_past_a_bad_line(life, stand_in):
    done = CliRunner().invoke(chat_command, ["--json"], input="When was the wedding?\n\nWhere was that?\n")
    replies = [json.loads(line) for line in done.stdout.splitlines()]
    assert [reply.get("value", "error") for reply in replies] == ["2019-05-18", "error", "Porto, Portugal"]
