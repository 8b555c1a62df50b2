import numpy as np

from ingest.faces import WIDTH
from memexqa.indexing.faces.grouping import ALIKE
from memexqa.indexing.faces.sketches import SHORTLIST, Sketches


def test_a_group_that_is_only_just_alike_is_shortlisted_among_many():
    chance = np.random.default_rng(1)
    groups, noise = (chance.normal(size=(count, WIDTH)) / WIDTH**0.5 for count in (20_000, 50))
    sketches = Sketches("any")
    sketches.put(list(range(1, 20_001)), groups)
    for number, face in enumerate(ALIKE * groups[:50] + (1 - ALIKE**2) ** 0.5 * noise, 1):
        shortlist = sketches.shortlist(face)
        assert number in shortlist
        assert len(shortlist) == SHORTLIST
