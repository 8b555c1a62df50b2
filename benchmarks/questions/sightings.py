"""Questions about what pictures show, over Flickr8k training photos whose captions tell what is right."""

import re
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path
from random import Random

from benchmarks.questions.planted import HOME, TOWNS, Shot, planted_library
from memexqa.replies.answers import Answer, AnswerValue
from vqe.training.captioned import read_captions

# Things that a caption seldom leaves out, and how captions name them.
SUBJECTS = {
    "horse": "horse|pony",
    "bird": "bird|duck|gull|swan|crane|owl|goose|geese|pigeon|eagle|hawk|parrot",
    "skateboard": "skateboard",
    "snowboard": "snowboard",
    "surfboard": "surfer|surfing|surfboard|surfs",
    "kayak": "kayak|canoe",
    "trampoline": "trampoline",
    "guitar": "guitar",
    "cow": "cows?\\b|bulls?\\b|cattle|calf",
    "sheep": "sheep|lamb",
    "swing": "swings?\\b",
    "fountain": "fountain",
    "frisbee": "frisbee",
    "tent": "tents?\\b",
    "cat": "cats?\\b|kitten",
    "umbrella": "umbrella",
}
PHOTOS, MOST_OF_EACH, PER_DAY = 240, 9, 3


def ask_sightings(data: Path) -> Iterator[tuple[Answer, bool]]:
    shots = dict(_shots(data))
    years = sorted({shot.taken.year for shot in shots})
    with planted_library("sightings", shots) as library:
        for subject in SUBJECTS:
            for year in (None, *years):
                seen = [shot for shot, things in shots.items() if subject in things and year in (None, shot.taken.year)]
                for question, wanted in _questions(f"a {subject}" + f" in {year}" * bool(year), seen):
                    answer = library.ask(question, look=False)
                    value = answer.value.split(",")[0] if isinstance(answer.value, str) else answer.value
                    yield answer, value == wanted


def _questions(thing: str, seen: list[Shot]) -> Iterator[tuple[str, AnswerValue]]:
    days = sorted({shot.taken.date() for shot in seen})
    yield f"How many photos show {thing}?", len(seen)
    yield f"On how many days did we see {thing}?", len(days)
    yield f"Did we see {thing}?", bool(seen)
    yield f"When did we first see {thing}?", days[0] if days else None
    yield f"When did we last see {thing}?", days[-1] if days else None
    yield f"Where did we last see {thing}?", seen[-1].town if seen else None


def _shots(data: Path) -> Iterator[tuple[Shot, set[str]]]:
    """Oldest first. A photo is left out if just one of its captions names a subject."""
    chance, shown = Random(0), {}
    for name, captions in read_captions(data / "flickr-train").items():
        votes = {
            subject: sum(bool(re.search(rf"(?i)\b(?:{names})", caption)) for caption in captions)
            for subject, names in SUBJECTS.items()
        }
        if 1 not in votes.values():
            shown[name] = {subject for subject, count in votes.items() if count}
    chosen = [name for subject in SUBJECTS for name in [n for n in shown if subject in shown[n]][:MOST_OF_EACH]]
    chosen = list(dict.fromkeys([*chosen, *(name for name in shown if not shown[name])]))[:PHOTOS]
    chance.shuffle(chosen)
    towns = [chance.choice([HOME] * len(TOWNS) + list(TOWNS)) for _ in chosen]
    for at, name in enumerate(chosen):
        day, nth = divmod(at, PER_DAY)
        taken = datetime(2021, 1, 5, 10) + timedelta(days=9 * day, hours=nth)
        yield Shot(taken, towns[day], picture=data / "flickr-train/photos" / name), shown[name]
