"""Rebuilds the answer network's weights from the data set's training questions."""

import argparse
from pathlib import Path

import numpy as np

from benchmarks.reading.trials import run_trials
from benchmarks.reading.validating import train
from memexqa.answers.reading.weighing import SHIPPED


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.reading.train", description=__doc__)
    parser.add_argument("data", type=Path, help="holds memexqa/albums.json and memexqa/train.json")
    weights = train(list(run_trials(parser.parse_args().data)))
    np.savez_compressed(
        SHIPPED, allow_pickle=False, **{name: values.astype(np.float16) for name, values in weights.items()}
    )


if __name__ == "__main__":
    main()
