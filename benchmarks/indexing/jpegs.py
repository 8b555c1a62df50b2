"""`memexqa add --quick` on full-size JPEGs, beside Immich's steps with its default model (A) and with ours (B)."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.indexing import immich
from benchmarks.indexing.photos import mean_mb, originals, write_crops
from benchmarks.indexing.runs import Contender, Rate, add, measure_rate, sample_of
from benchmarks.measuring import note

CONTENDERS: dict[str, Contender] = {
    "memexqa": add,
    "baseline_a": partial(immich.baseline, immich.CLIP),
    "baseline_b": partial(immich.baseline, immich.SIGLIP),
}


def measure(data: Path, photos: int, rounds: int) -> dict[str, Any]:
    """The contenders take turns in each round, and each one's median round counts."""
    rates: dict[str, list[Rate]] = {name: [] for name in CONTENDERS}
    with TemporaryDirectory() as work:
        note(f"Writing {photos} photos")
        write_crops(originals(data), folder := Path(work, "photos"), photos)
        sample, photo_mb = sample_of(folder), mean_mb(list(folder.iterdir()))
        for name in list(CONTENDERS) * rounds:
            rates[name].append(measure_rate(CONTENDERS[name], sample, folder))
            note(f"{name}: {rates[name][-1]}")
    middle = {name: sorted(found)[rounds // 2] for name, found in rates.items()}
    ours = middle["memexqa"].ms_per_file
    return {
        "vs_baseline_a": round(middle["baseline_a"].ms_per_file / ours, 2),
        "vs_baseline_b": round(middle["baseline_b"].ms_per_file / ours, 2),
        **{name: rate._asdict() for name, rate in middle.items()},
        "photos": photos,
        "photo_mb": photo_mb,
        "original_mb": mean_mb(originals(data)),
        "baselines": "Immich's steps, not Immich; random weights; A is CLIP ViT-B/32 and B is SigLIP2 B/16",
    }
