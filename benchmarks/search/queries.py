"""Model-written queries of each kind. None repeats, so that no cache of replies or text vectors is what gets timed."""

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
SUBJECTS = ("a wet spaniel", "two teenagers", "a toddler in dungarees", "an old man", "a woman wearing a yellow coat")
DOINGS = ("running through tall grass", "resting beside a wall", "jumping over a puddle", "looking at the camera")
SETTINGS = ("under a grey sky", "near some parked cars")
TIMES = ("in 2025", "since 2018", "in summer 2024", "before 2023")
ASKED = (
    "When did I last photograph a {thing}?",
    "How many photos of a {thing} do I have?",
    "Where was I the first time I saw a {thing}?",
    "Who came along to {city}?",
    "How many times did I travel to {city}?",
    "How long was my latest stay in {city}?",
    "Has {person} ever been to {city}?",
)


def of_each_kind(vocabulary: Vocabulary, count: int) -> dict[str, list[str]]:
    """At most `count` of each kind."""
    things, people, cities = EVERYDAY.split(", "), GIVEN_NAMES[:4], list(TRIPS)[:5]
    kinds = {
        "concept": [word for word in things if vocabulary.find(word) is not None],
        "other_word": [word for word in UNUSUAL.split(", ") if vocabulary.find(word) is None],
        "description": list(map(" ".join, product(SUBJECTS, DOINGS, SETTINGS))),
        "mixed": [
            f"{thing} with {person} in {city} {time}"
            for thing, person, city, time in product(("dogs", "snow", "splashing water"), people, cities, TIMES)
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
