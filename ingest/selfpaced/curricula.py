"""Curricula shape a scheme with what is known of the samples beforehand. Each returns a scheme, so they nest.

Their arrays have one entry for every training sample, of either class.
"""

import numpy as np

from ingest.selfpaced.schemes import Ages, Scheme

BISECTIONS = 40


def diverse(scheme: Scheme, groups: np.ndarray, strength: float = 1.0) -> Scheme:
    """Favours the easiest samples of every group, such as an album, over many of one group (SPLD).

    Rank i in its group is judged at the age λ + γ/(√i + √(i − 1)), with γ = `strength`·λ. For the binary scheme this
    exactly minimises Σ v·l − λ‖v‖₁ − γ Σ_g ‖v_g‖₂. Keep the two classes in separate groups.
    """
    in_order = np.sort(groups)
    easier = np.arange(len(groups)) - np.searchsorted(in_order, in_order)
    factors = 1 + strength / (np.sqrt(easier + 1) + np.sqrt(easier))

    def weigh(losses: np.ndarray, ages: Ages) -> np.ndarray:
        return scheme(losses, ages * factors[np.argsort(np.lexsort((losses, groups)))])

    return weigh


def within_region(scheme: Scheme, costs: np.ndarray, budget: float) -> Scheme:
    """Keeps costs·v ≤ budget, where samples to be learned earlier cost less (SPCL)."""
    if budget < 0 or (costs < 0).any():
        raise ValueError("A curriculum region's costs and budget cannot be negative.")

    def weigh(losses: np.ndarray, ages: Ages) -> np.ndarray:
        def at(price: float) -> np.ndarray:
            return scheme(losses + price * costs, ages)

        low, high = 0.0, 1.0
        if costs @ (free := at(low)) <= budget:
            return free
        while costs @ at(high) > budget:
            low, high = high, 2 * high
        for _ in range(BISECTIONS):
            middle = (low + high) / 2
            low, high = (middle, high) if costs @ at(middle) > budget else (low, middle)
        # The binary scheme jumps at the price found. Blending its two sides fills the knapsack with a fraction.
        over, under = at(low), at(high)
        return under + (over - under) * (budget - costs @ under) / (costs @ over - costs @ under)

    return weigh


def ordered(scheme: Scheme, tiers: np.ndarray, chains: np.ndarray | None = None) -> Scheme:
    """Gives no sample more weight than any of a lower tier, by isotonic regression on the losses.

    The order holds only among samples with the same entry in `chains`; by default all are in one. Give each class its
    own chain, since their ages differ.
    """
    from scipy.optimize import isotonic_regression

    chain_of = np.zeros(len(tiers)) if chains is None else chains
    cuts = np.flatnonzero(np.diff(np.sort(chain_of))) + 1

    def weigh(losses: np.ndarray, ages: Ages) -> np.ndarray:
        pooled = np.empty(len(losses))
        # The optimum keeps a tier's samples in their order of loss, which makes the partial order a total one.
        for chain in np.split(np.lexsort((losses, tiers, chain_of)), cuts):
            pooled[chain] = isotonic_regression(losses[chain]).x
        return scheme(pooled, ages)

    return weigh
