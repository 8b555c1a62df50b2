"""How well the parser reads wordings that it never saw.

wordings.json holds model-written wordings of 17 common questions, which were written apart from the training phrasings.
One is right if its plan computes the same as the plain question's. harder.txt is about everything else.
blind.txt and studied.txt are put to a library, and scored by their values.
"""

import json
import os
from collections.abc import Iterable, Iterator
from datetime import date
from pathlib import Path
from statistics import fmean, median
from time import process_time
from typing import Any
from unittest.mock import patch

import numpy as np

from benchmarks.questions.household import ask_household, household
from memexqa.answers.chips import chips_of
from memexqa.answers.parsing import sentence as sentences
from memexqa.answers.parsing.network import Parser, shipped_parser
from memexqa.answers.parsing.training.__main__ import SENTENCES, draw_examples
from memexqa.answers.understanding import interpret
from memexqa.search.names import Names
from vqe.words import words

HERE = Path(__file__).parent
TODAY, DAY = date(2025, 2, 10), date(2022, 3, 14)
SLOTS = {"city": "Lisbon", "person": "Maya", "day": DAY, "year": DAY.year}
THINGS = ("otter", "pizza", "teddy bear", "train", "lighthouse")

_VISIT = "the last visit to Lisbon"
# The chips that are right, with _ for the thing. Where there are several, each gives the same value.
PLANS = {
    "last_in_city": ["when, last | in Lisbon", f"when | {_VISIT}", f"when, last | {_VISIT}"],
    "visits": ["how many times | in Lisbon", "how many trips | in Lisbon"],
    "photos_in_city": ["how many photos | in Lisbon"],
    "trip_days": ["how long | in Lisbon", "how long in days | in Lisbon", "how many days | in Lisbon"],
    "trip_people": ["who | in Lisbon"],
    "next_trip": [f"{where} | the trip after the visit to Lisbon" for where in ("where", "where, first")],
    "city_on_day": ["where | on 14 March 2022", "where | on 14 March 2022 | from trips"],
    "photos_in_month": ["how many photos | in March 2022"],
    "photos_last_year": ["how many photos | in 2024"],
    "countries_in_year": ["which countries | in 2022"],
    "last_with_person": ["when, last | with Maya"],
    "last_seen": ["when, last | _"],
    "first_seen": ["when, first | _"],
    "where_last_seen": ["where, last | _"],
    "photos_of": ["how many photos | _"],
    "days_seen": ["how many days | _"],
    "seen_in_city": ["yes or no | _ | in Lisbon"],
}


def measure(data: Path) -> dict[str, Any]:
    """MEMEXQA_PARSER may name other weights to score, such as those of an ablation."""
    other = os.environ.get("MEMEXQA_PARSER")
    parser, names = Parser(np.load(other)) if other else shipped_parser(), Names()
    for person in ("Maya", "Rose", "Tom"):
        names.add("person", person)
    names.add_place("Lisbon", "PT", "Lisbon", "Portugal")
    trained = {_frame(example.words, example.roles) for example in draw_examples(data, SENTENCES, seed=0)}
    with patch.object(sentences, "shipped_parser", lambda: parser):
        common, harder = list(_common(names)), list(_harder(names))
        with household() as library:
            answered = {
                name: [right for _, right in ask_household(library, f"{name}.txt")] for name in ("blind", "studied")
            }
    unseen = [right for right, frame, _ in common if frame not in trained]
    return {
        "wordings": len(common),
        "right_plan": round(fmean(right for right, _, _ in common), 3),
        "wordings_with_unseen_frame": len(unseen),
        "right_plan_unseen_frame": round(fmean(unseen), 3),
        "harder": len(harder),
        **{f"harder_{name}": round(fmean(each[name] for each in harder), 3) for name in harder[0]},
        **{name: {"questions": len(each), "right": round(fmean(each), 3)} for name, each in answered.items()},
        "parse_cpu_ms": round(1000 * median(seconds for _, _, seconds in common), 1),
    }


def _common(names: Names) -> Iterator[tuple[bool, str, float]]:
    for family, templates in json.loads((HERE / "wordings.json").read_bytes()).items():
        for number, template in enumerate(templates):
            thing = THINGS[number % len(THINGS)]
            a_thing = f"{'an' if thing[0] in 'aeiou' else 'a'} {thing}"
            question, started = (
                template.format(thing=thing, things=f"{thing}s", a_thing=a_thing, **SLOTS),
                process_time(),
            )
            sentence = sentences.parse_sentence(question, names, TODAY)
            frame = _frame([token.text for token in sentence.tokens], sentence.roles)
            chips = " | ".join(chip.label for chip in chips_of(interpret(sentence, names, TODAY).plan))
            yield chips.replace(f"{thing}s", "_").replace(thing, "_") in PLANS[family], frame, process_time() - started


def _harder(names: Names) -> Iterator[dict[str, bool]]:
    for line in (HERE / "harder.txt").read_text(encoding="utf-8").splitlines():
        if not line.startswith("#"):
            question, _, wanted = line.partition(" => ")
            labels, thing, anchor, *_ = (part.split() for part in f"{wanted}||".split("|"))
            sentence = sentences.parse_sentence(question, names, TODAY)
            said = [
                " ".join(sentence.tokens.written(*span) for span in sentence.spans_as(role)).split()
                for role in ("thing", "anchor")
            ]
            yield {
                "operation": sentence.labels["operation"] == labels[0],
                "labels": set(sentence.labels.values()) - {"none"} == set(labels),
                "roles": said == [thing, anchor],
            }


def _frame(said: Iterable[str], roles: Iterable[str | None]) -> str:
    """A sentence's wording, without its punctuation, its articles, and whatever it is about."""
    kept = (word for each, role in zip(said, roles, strict=True) if role == "frame" for word in words(each))
    return " ".join(word for word in kept if word not in ("a", "an", "the"))
