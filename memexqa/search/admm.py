"""Couples a model learned from examples to a query's own, by the alternating direction method of multipliers.

After Jiang, "Web-scale Multimedia Search": min ½‖Xw − y‖² + pull·‖w − w₀‖² + sparsity·‖w_concepts‖₁.
"""

import numpy as np

PENALTY = 1.0  # ρ
TOLERANCE, MOST_ROUNDS = 1e-6, 500


def couple(
    features: np.ndarray, labels: np.ndarray, query: np.ndarray, concepts: int, pull: float, sparsity: float
) -> np.ndarray:
    """The first `concepts` columns are kept sparse. To weigh a row, scale it and its label by the weight's root."""
    rows = features.astype(float)
    # By Woodbury's identity, (XᵀX + ρI)⁻¹ needs only a samples × samples inverse.
    inverse, target = np.linalg.inv(rows @ rows.T + PENALTY * np.eye(len(rows))), labels @ rows
    threshold = (np.arange(len(query)) < concepts) * sparsity / (2 * pull + PENALTY)
    sparse, dual = query.astype(float), np.zeros(len(query))
    for _ in range(MOST_ROUNDS):
        right = target + PENALTY * (sparse - dual)
        fitted = (right - inverse @ (rows @ right) @ rows) / PENALTY
        before, between = sparse, (2 * pull * query + PENALTY * (fitted + dual)) / (2 * pull + PENALTY)
        sparse = np.sign(between) * np.maximum(np.abs(between) - threshold, 0)
        dual += fitted - sparse
        if max(np.abs(fitted - sparse).max(), np.abs(sparse - before).max()) < TOLERANCE:
            break
    return sparse
