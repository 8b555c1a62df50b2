"""The synthetic curve of Gong et al.: accuracy rises as RS-SPL leaves deviated points out, then falls as they enter."""

from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from benchmarks.self_paced.svm import Samples, accuracy_by_round

SEEDS = 20
AGES = [0.5 * 1.6**t for t in range(14)]
SIZES = [min(2400, 1200 + 110 * t) for t in range(14)]
BLUE, ORANGE, GREY = "#1f6fb2", "#d9741a", "#555555"


def measure(plot: Path | None) -> dict[str, Any]:
    """Mean test accuracy in percent: of the batch model, and after each round, counted from 0."""
    runs = np.array([accuracy_by_round(*_data(seed), seed, ages=AGES, sizes=SIZES) for seed in range(SEEDS)])
    if plot is not None:
        _draw(runs, plot)
    batch, *curve = runs.mean(axis=0).round(2).tolist()
    return {"batch": batch, "peak": max(curve), "peak_round": int(np.argmax(curve)), "final": curve[-1], "curve": curve}


def _data(seed: int) -> tuple[Samples, Samples]:
    """A training set with 200 deviated points in each class, and a clean test set."""
    rng = np.random.default_rng(seed)

    def gaussians(mean: tuple[float, float], spread: float, each: int) -> Samples:
        signs = np.repeat([1, -1], each)
        return np.outer(signs, mean) + rng.normal(0, spread, (2 * each, 2)), signs > 0

    clean, deviated, test = gaussians((1.5, 0), 1, 1000), gaussians((-3, 1.5), 0.5, 200), gaussians((1.5, 0), 1, 1000)
    return (np.vstack([clean[0], deviated[0]]), np.concatenate([clean[1], deviated[1]])), test


def _draw(runs: np.ndarray, plot: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(9, 3.4), layout="constrained")
    points, curve = figure.subplots(1, 2, width_ratios=(2, 3))
    (features, positive), _ = _data(0)
    points.scatter(*features.T, c=np.where(positive, BLUE, ORANGE), s=3, linewidths=0)
    points.set(title="Two classes, each with a deviated cluster", xlabel="x₁", ylabel="x₂")

    rounds, mean, spread = range(len(AGES)), runs[:, 1:].mean(axis=0), runs[:, 1:].std(axis=0)
    curve.fill_between(rounds, mean - spread, mean + spread, color=BLUE, alpha=0.15, linewidth=0)
    curve.plot(rounds, mean, "o-", color=BLUE, markersize=4, label=f"RS-SPL (mean ± sd of {len(runs)} seeds)")
    curve.axhline(runs[:, 0].mean(), color=GREY, linestyle="--", label="batch SVM")
    curve.set(title="Accuracy on clean test points", xlabel="round t, at age λ = 0.5 × 1.6ᵗ", ylabel="accuracy (%)")
    curve.legend(frameon=False)
    for axes in (points, curve):
        axes.spines[["top", "right"]].set_visible(False)
    png = BytesIO()
    figure.savefig(png, dpi=100)
    # A palette makes the file a third of the size.
    Image.open(png).convert("RGB").quantize(128, Image.Quantize.MAXCOVERAGE).save(plot, optimize=True)
