"""Doubts a thing that the library seems to show only where something of its kind fits better.

If every "penguin" is more of a vulture or a crow, there is probably no penguin. In libraries of 300 captioned training
photos, the captions named such an animal, vehicle or food 9% of the time, and any other that was seen 49% of the time.
"""

import numpy as np

from memexqa.catalog.listing import read_items
from memexqa.search import plan
from memexqa.search.executor import View
from memexqa.search.matches import Matches
from memexqa.search.written import find_words, modalities_of
from vqe.calibration import SURE
from vqe.words import stemmed

MOST_HITS = 20  # with more, some are bound to be unrivalled
FAMOUS = 0.9  # the probability from which a bare name, like Pikachu and unlike Steve, is told by its looks


def lookalikes(view: View, found: plan.Filter, matches: Matches) -> np.ndarray:
    """The mask of the items that match one of its things only so. Their own words, or a lesson, clear them."""
    vocabulary, doubted = view.model.bank().vocabulary, view.mask([])
    for part in plan.conjuncts(found):
        if not isinstance(part, plan.Content) or part.modality != "any" or stemmed(part.text) in view.names.lessons:
            continue
        concept = view.meaning(part).spelled.concept
        if concept is None and part.text.istitle() and part.text.isalpha():
            probability = (matches if part == found else view.run(part, within=matches.passes)).probability
            doubted |= (probability < FAMOUS) & ~find_words(view.snapshot, part.text, modalities_of("text"))[0]
        if concept is None or (parent := vocabulary.parents[concept]) < 0:
            continue
        name = vocabulary.names[concept]
        ids, scores = view.snapshot.postings("visual", name)
        if not 0 < len(hits := ids[scores >= SURE]) <= MOST_HITS:
            continue
        siblings = {other for other, its in zip(vocabulary.names, vocabulary.parents, strict=True) if its == parent}
        tags = (item.concepts for item in read_items(view.connection, hits.tolist()))
        if all(any(seen[other] > seen[name] for other in siblings & seen.keys()) for seen in tags):
            doubted |= view.mask(hits) & ~find_words(view.snapshot, part.text, modalities_of("text"))[0]
    return doubted
