"""Warm medians of reading and of looking, and the memory that one process needs for both."""

from itertools import islice
from pathlib import Path
from statistics import median
from typing import Any

import psutil

from benchmarks.reading.looks import colour_questions, photo_library
from benchmarks.reading.owners import library_of, read_questions
from benchmarks.reading.trials import work_folder
from memexqa.answers.reading.question import Question

READ, LOOKED = 21, 9  # questions, after one that loads the models


def measure(data: Path) -> dict[str, Any]:
    owner, questions = next(iter(read_questions(data).items()))
    worded = [question for question in questions if Question(question).kind in ("what", "name", "doing")]
    with library_of(data, owner, work_folder()) as albums, photo_library(data) as photos:
        reading = [albums.ask(question, look=False).took_ms for question in worded[: READ + 1]]
        looking = [photos.ask(question).took_ms for _, question, _ in islice(colour_questions(data), LOOKED + 1)]
        memory = psutil.Process().memory_info().rss
    return {
        "reading_ms": median(reading[1:]),
        "looking_ms": median(looking[1:]),
        "first_reading_ms": reading[0],
        "first_looking_ms": looking[0],
        "memory_gb": round(memory / 1e9, 2),
    }
