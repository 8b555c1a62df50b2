"""Tells what was going on in some photos, by their concepts, albums and captions."""

from collections import defaultdict

import numpy as np

from memexqa.answers.best import spread
from memexqa.search.executor import View
from vqe.calibration import SURE

MOST_READ = 48
NAMED = 0.5  # the weight of an album's name, or of a caption that is as short as one
LONGEST_NAME = 5  # words
# What was done says more than where. Each section's weight was set by judgement.
_SECTIONS = {"occasions": 0.9, "activities": 0.9, "scenes": 0.45, "buildings": 0.45, "food": 0.3, "animals": 0.3}


def what_happened(view: View, ids: np.ndarray) -> tuple[str, float] | None:
    """The likeliest name for it, and how well the photos bear that out, from 0 to 1."""
    vocabulary, items = view.model.bank().vocabulary, view.items(spread(ids, MOST_READ))
    votes: dict[str, float] = defaultdict(float)
    for item in items:
        sure = {name: vocabulary.numbers.get(name) for name, score in item.concepts.items() if score >= SURE}
        general = {vocabulary.parents[concept] for concept in sure.values() if concept is not None}
        for name, concept in sure.items():
            if concept is not None and concept not in general:
                votes[name] += item.concepts[name] * _SECTIONS.get(vocabulary.sections[concept], 0)
        for name in {*item.albums, *filter(None, (item.title, item.description))}:
            votes[name] += NAMED * (len(name.split()) <= LONGEST_NAME)
    name, vote = max(votes.items(), key=lambda pair: pair[1], default=("", 0))
    return (name, min(vote / len(items), 1)) if vote else None
