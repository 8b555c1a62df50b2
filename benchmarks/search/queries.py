"""Queries of each kind; the lists are model-written. None repeats, so that no cache is what gets timed."""

import random
from itertools import product

from benchmarks.search.life import GIVEN_NAMES, TRIPS
from vqe.vocabulary import Vocabulary

QUESTIONS = "ask"
EVERYDAY = (
    "dog, snow, beach, bicycle, grass, child, ball, mountain, tree, lake, hat, car, skateboard, horse, boat, guitar, "
    "flower, bench, tent, bird, street, forest, swimming pool, umbrella, playground, fence, sunglasses, bridge"
)
UNUSUAL = (
    "mischief, leaping, muddy, camaraderie, splashing, drizzle, solitude, airborne, stripy, windswept, theremin, "
    "scruffy, tussle, sunlit, daredevil, gargoyle, frolic, bedraggled, commuters, onlookers, periscope, exuberant, "
    "somersault, undergrowth, revellers, sextant, barefoot, tightrope, shadowy, catapult"
)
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
