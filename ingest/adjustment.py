"""Concept adjustment: turns a photo's raw detector scores into a few logically consistent concepts.

After Jiang, "Web-scale Multimedia Search". For raw scores d it minimises

    ½‖v − d‖² + αβ‖v‖₁ + (1 − α)β Σ_g √|g| ‖v_g‖₂,    v ≥ 0,    v_parent ≥ v_child.

Each group g is a whole tree of the hierarchy, so the trees are independent and each is solved exactly by a
projection followed by two shrinkages. Exclusions are not convex and are settled greedily.
The paper then scales the survivors back to their raw sum; here they get their calibrated probabilities instead.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

Scores = dict[int, float]


class Adjuster:
    """`parents[i]` is -1 for a root, and a parent is numbered before its children.

    A larger `beta` keeps fewer concepts; `alpha` = 1 is the plain lasso. Scores come one per concept.
    """

    def __init__(
        self, parents: Sequence[int], exclusions: Sequence[tuple[int, int]], alpha: float = 0.95, beta: float = 0.1
    ) -> None:
        self._parents = list(parents)
        self._roots: list[int] = []
        for concept, parent in enumerate(parents):
            if parent >= concept:
                raise ValueError(f"Concept {concept} must be numbered after its parent, {parent}.")
            self._roots.append(concept if parent < 0 else self._roots[parent])
        self._opposites: list[set[int]] = [set() for _ in parents]
        for one, other in exclusions:
            self._opposites[one].add(other)
            self._opposites[other].add(one)
        self._threshold = alpha * beta
        self._penalties = {root: (1 - alpha) * beta * math.sqrt(size) for root, size in Counter(self._roots).items()}

    def solve(self, scores: np.ndarray) -> Scores:
        """The non-zero entries of the minimiser."""
        trees = self._candidates(scores)
        solution: Scores = {}
        for root, raw in trees.items():
            solution |= self._solve_tree(root, raw)
        while (loser := self._excluded(solution)) is not None:
            root = self._roots[loser]
            for concept in trees[root]:
                solution.pop(concept, None)
            trees[root] = self._without(trees[root], loser)
            solution |= self._solve_tree(root, trees[root])
        return solution

    def _candidates(self, scores: np.ndarray) -> dict[int, Scores]:
        """By root, the concepts above the threshold and their ancestors. All others are zero in the minimiser."""
        trees: dict[int, Scores] = defaultdict(dict)
        for concept in np.flatnonzero(scores > self._threshold).tolist():
            tree = trees[self._roots[concept]]
            while concept >= 0 and concept not in tree:
                tree[concept] = scores.item(concept)
                concept = self._parents[concept]
        return trees

    def _solve_tree(self, root: int, raw: Scores) -> Scores:
        shrunk = {
            concept: mean - self._threshold
            for mean, members in self._pool(raw)
            if mean > self._threshold
            for concept in members
        }
        norm, penalty = math.hypot(*shrunk.values()), self._penalties[root]
        return {concept: value * (1 - penalty / norm) for concept, value in shrunk.items()} if norm > penalty else {}

    def _pool(self, raw: Scores) -> list[tuple[float, list[int]]]:
        """Isotonic regression on a tree, as blocks of concepts that share their mean score."""
        below: dict[int, list[tuple[float, list[int]]]] = defaultdict(list)
        for concept in sorted(raw, reverse=True):
            # A block's mean is at least that of any block under it, so in order of mean, none is taken too early.
            mean, members, blocks = raw[concept], [concept], sorted(below[concept])
            while blocks and blocks[-1][0] > mean:
                higher, joining = blocks.pop()
                members += joining
                mean += (higher - mean) * len(joining) / len(members)
            below[self._parents[concept]] += [*blocks, (mean, members)]
        return below[-1]

    def _excluded(self, solution: Scores) -> int | None:
        """The weaker side of the conflict with the strongest winner, so that a loser never removes anything."""
        conflicts = [
            (value, -concept, other)
            for concept, value in solution.items()
            for other in self._opposites[concept]
            if other in solution
        ]
        return max(conflicts)[2] if conflicts else None

    def _without(self, raw: Scores, concept: int) -> Scores:
        """The tree less one concept and its descendants."""
        removed = {concept}
        for other in sorted(raw):
            if self._parents[other] in removed:
                removed.add(other)
        return {other: score for other, score in raw.items() if other not in removed}
