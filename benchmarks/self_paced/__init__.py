"""Self-paced learning against batch training."""

from pathlib import Path
from typing import Any


def measure(data: Path, plot: Path | None) -> dict[str, Any]:
    from benchmarks.self_paced import synthetic, uci, weak_labels

    parts = {"uci": uci.measure(data), "synthetic": synthetic.measure(plot), "weak_labels": weak_labels.measure(data)}
    gains = {name: value for part in parts.values() for name, value in part.items() if name.endswith("_gain")}
    return gains | parts
