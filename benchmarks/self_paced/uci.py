"""RS-SPL against a batch SVM on five UCI tables, beside the figures of Gong et al.

The tables are PMLB's, not the paper's binarised ones, so the gains are comparable and the accuracies only roughly.
"""

import gzip
import sys
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from benchmarks.self_paced.svm import Samples, accuracy_by_round

SPLITS = 50


class Table(NamedTuple):
    name: str
    positives: tuple[int, ...]  # for the multi-class tables, chosen to land near the paper's batch accuracy
    paper_batch: float
    paper_self_paced: float


TABLES = (
    Table("magic", (1,), 79.13, 79.74),
    Table("waveform-21", (1,), 88.05, 88.30),
    Table("segmentation", (0, 1, 2), 84.46, 86.26),
    Table("ring", (1,), 77.09, 77.36),
    Table("twonorm", (1,), 97.71, 97.81),
)


def measure(data: Path) -> dict[str, Any]:
    """Gains in points of accuracy over paired half/half splits of the tables in `data`/uci. Prints the rows too."""
    rows = {table.name: _compare(table, _read(data / "uci", table)) for table in TABLES}
    print(_formatted(rows), file=sys.stderr)
    return {
        "magic_gain": rows["magic"]["gain"],
        "segmentation_gain": rows["segmentation"]["gain"],
        "worst_gain": min(row["gain"] for row in rows.values()),
        "tables": rows,
    }


def _read(folder: Path, table: Table) -> Samples:
    with gzip.open(folder / f"{table.name}.tsv.gz", "rt", encoding="utf-8") as file:
        target = file.readline().rstrip("\n").split("\t").index("target")
        values = np.loadtxt(file, delimiter="\t")
    features = np.delete(values, target, axis=1)
    return features[:, np.ptp(features, axis=0) > 0], np.isin(values[:, target], table.positives)


def _compare(table: Table, samples: Samples) -> dict[str, float]:
    accuracies = np.array([_one_split(*samples, seed) for seed in range(SPLITS)])
    batch, self_paced = accuracies[:, 0], accuracies[:, -1]
    row = {
        "paper_batch": table.paper_batch,
        "paper_self_paced": table.paper_self_paced,
        "paper_gain": table.paper_self_paced - table.paper_batch,
    }
    for name, values in {"batch": batch, "self_paced": self_paced, "gain": self_paced - batch}.items():
        row |= {name: values.mean(), f"{name}_error": values.std(ddof=1) / np.sqrt(SPLITS)}
    return {name: round(float(value), 3) for name, value in row.items()}


def _one_split(features: np.ndarray, positive: np.ndarray, seed: int) -> list[float]:
    training, test = np.array_split(np.random.default_rng(seed).permutation(len(positive)), 2)
    features = (features - features[training].mean(axis=0)) / features[training].std(axis=0)
    return accuracy_by_round((features[training], positive[training]), (features[test], positive[test]), seed)


def _formatted(rows: dict[str, dict[str, float]]) -> str:
    """A Markdown table, with standard errors after the ±."""
    line = (
        "| {name} | {paper_batch:.2f} | {paper_self_paced:.2f} | {paper_gain:+.2f} | {batch:.2f} ± {batch_error:.2f} "
        "| {self_paced:.2f} ± {self_paced_error:.2f} | {gain:+.2f} ± {gain_error:.2f} |"
    )
    head = ["| table | paper: batch | paper: RS-SPL | paper: gain | batch | RS-SPL | gain |", "| --- " * 7 + "|"]
    return "\n".join(head + [line.format(name=name, **row) for name, row in rows.items()])
