"""Queries of each kind; the lists are model-written. None repeats, so that no cache is what gets timed."""

import random
from itertools import product
from pathlib import Path

from benchmarks.search import synthetic
from benchmarks.search.fronts import Call
from benchmarks.search.life import GIVEN_NAMES, TRIPS
from memexqa import Library
from vqe.models import default_model
from vqe.vocabulary import Vocabulary

QUESTIONS = "ask"
SEARCHES = ("concept", "other_word", "description", "mixed")
EXAMPLES, REPEATS = 3, 4
EVERYDAY = (
    "dog, snow, beach, bicycle, grass, child, ball, mountain, tree, lake, hat, car, skateboard, horse, boat, guitar, "
    "flower, bench, tent, bird, street, forest, swimming pool, umbrella, playground, fence, sunglasses, bridge"
)
UNUSUAL = (
    "mischief, leaping, muddy, camaraderie, splashing, drizzle, solitude, airborne, stripy, windswept, theremin, "
    "scruffy, tussle, sunlit, daredevil, gargoyle, frolic, bedraggled, commuters, onlookers, periscope, exuberant, "
    "somersault, undergrowth, revellers, sextant, barefoot, tightrope, shadowy, catapult"
)
DOINGS = ("running", "playing", "jumping", "standing", "resting")
SETTINGS = ("on the grass", "in the snow", "in the water", "with a ball", "outdoors")
TIMES = ("in 2025", "since 2018", "before 2023")
ASKED = (
    "When did I last photograph a {thing}?",
    "How many photos of a {thing} do I have?",
    "Where was I the first time I saw a {thing}?",
    "Who came along to {city}?",
    "How many times did I travel to {city}?",
    "How long was my latest stay in {city}?",
    "Has {person} ever been to {city}?",
)


def calls_of_each_kind(data: Path, path: Path, photos: int, count: int) -> dict[str, list[Call]]:
    """One more than `count` of each search and question, as the first warms up. `path` is a synthetic library."""
    captions = [written[0] for written in synthetic.real_photos(data, photos).values()]
    texts = of_each_kind(default_model().bank().vocabulary, captions, count + 1)
    with Library(path) as library:  # a common subject gives the most to learn from
        dogs = library.search(f"dog folder:{synthetic.REAL_FOLDER}", limit=EXAMPLES, cutoff=False).results
    items, files = tuple(dog.id for dog in dogs), tuple(dog.path for dog in dogs)
    return {
        **{kind: [Call("search", text) for text in texts[kind]] for kind in SEARCHES},
        "like": [Call("search", " ".join(words), items) for words in product(DOINGS, SETTINGS)][: count + 1],
        QUESTIONS: [Call("ask", text) for text in texts[QUESTIONS]],
        "teach": [Call("teach", "", items, files)] * REPEATS,
        **{feature: [Call(feature)] * REPEATS for feature in ("status", "timeline")},
    }


def of_each_kind(vocabulary: Vocabulary, captions: list[str], count: int) -> dict[str, list[str]]:
    """At most `count` of each kind. Descriptions are `captions` of photos in the library, so that they find some."""
    things, people, cities = EVERYDAY.split(", "), GIVEN_NAMES[:4], list(TRIPS)[:5]
    towns = ["Manchester", cities[0]]
    kinds = {
        "concept": [word for word in things if vocabulary.find(word) is not None],
        "other_word": [word for word in UNUSUAL.split(", ") if vocabulary.find(word) is None],
        "description": sorted(set(captions)),
        "mixed": [
            f"{thing} with {person} in {city} {time}"
            for thing, person, city, time in product(("dogs", "snow", "splashing water"), people, towns, TIMES)
        ],
        QUESTIONS: sorted(
            {
                question.format(thing=thing, person=person, city=city)
                for question, thing, person, city in product(
                    ASKED, ("dog", "bicycle", "horse", "lake", "muddy path"), people[:1], cities
                )
            }
        ),
    }
    return {kind: random.Random(0).sample(texts, min(count, len(texts))) for kind, texts in kinds.items()}
