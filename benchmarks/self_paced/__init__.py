"""Self-paced learning against batch training."""

from importlib import import_module
from pathlib import Path
from typing import Any


def measure(data: Path, plot: Path | None) -> dict[str, Any]:
    uci, synthetic, weak_labels = (import_module(f"{__name__}.{name}") for name in ("uci", "synthetic", "weak_labels"))
    return {**uci.measure(data), "synthetic": synthetic.measure(plot), **weak_labels.measure(data)}
