"""Puts model-written questions to the library of diary.txt, and holds each answer against the value that is right."""

from collections import Counter
from collections.abc import Iterator
from datetime import date, datetime, timedelta
from pathlib import Path

from benchmarks.questions.planted import HOME, Shot, planted_library
from memexqa import Library
from memexqa.replies.answers import Answer, AnswerValue

HERE = Path(__file__).parent


def household() -> Library:
    library = planted_library("household", _shots())
    library.remember("Sam", "brother")
    library.remember("Nora", "wife")
    library.remember_birth("May", date(2014, 3, 1))
    return library


def ask_household(library: Library, name: str) -> Iterator[tuple[Answer, bool]]:
    """Each answer to the questions of a file, and whether it is right. A line without values only opens a talk."""
    conversation = None
    for line in _lines(name):
        question, _, wanted = line.removeprefix("+ ").partition(" => ")
        if not line.startswith("+ "):
            if conversation:
                library.delete_conversation(conversation)
            conversation = library.start_conversation()
        answer = library.ask(question, conversation=conversation, look=False)
        if wanted:
            yield answer, any(_says(answer.value, value) for value in wanted.lower().split(" | "))


def _says(value: AnswerValue, wanted: str) -> bool:
    """A town may come with its country, and a phrase with more words."""
    if isinstance(value, list):
        return sorted(each.split(",")[0].lower() for each in value) == sorted(wanted.strip("[]").split(", "))
    said = "null" if value is None else str(value).lower()
    return wanted in said if isinstance(value, str) and wanted[0].isalpha() else said == wanted


def _shots() -> Iterator[Shot]:
    for year in range(2017, 2024):
        yield from (Shot(datetime(year, month, 27, 9), HOME) for month in range(1, 13, 2))
    that_day: Counter[datetime] = Counter()
    for line in _lines("diary.txt"):
        month, days, town, people, caption = (part.strip() for part in line.split("|"))
        for day in days.split():
            that_day[noon := datetime.fromisoformat(f"{month}-{day:0>2}T12:00")] += 1
            yield Shot(noon + timedelta(minutes=10 * that_day[noon]), town, tuple(people.split(", ")), caption)


def _lines(name: str) -> list[str]:
    return [line for line in (HERE / name).read_text(encoding="utf-8").splitlines() if not line.startswith("#")]
