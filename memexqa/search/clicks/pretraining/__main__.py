"""Rebuilds the shipped networks and their validation set: `python -m memexqa.search.clicks.pretraining FOLDER [KIND]`.

FOLDER holds `photos/` and `captions.json`. Without KIND, both networks are trained.
"""

import sys
from collections.abc import Sequence
from pathlib import Path

import torch
from tqdm import trange

from memexqa.search.clicks.pretraining.objective import Objective
from memexqa.search.clicks.pretraining.pairs import training_groups, validation_pairs
from memexqa.search.clicks.pretraining.photos import Photos
from vqe.queries.network import KINDS, shipped_path
from vqe.queries.training import train, untrained
from vqe.queries.validation import validation_map, write_validation
from vqe.siglip import Siglip

STEPS, RATE = 1200, 4e-3


def main(folder: Path, kinds: Sequence[str]) -> None:
    torch.set_flush_denormal(True)  # the gradients of unlikely concepts would make every step several times slower
    bank = (model := Siglip()).bank()
    photos, held_out = Photos.read(model, folder).split()
    write_validation(validation_pairs(held_out, bank.vocabulary))
    groups, objective = training_groups(photos, bank.vocabulary), Objective(bank, photos)
    for kind in (kind for kind in KINDS if kind in kinds):
        start = untrained(kind, bank.vocabulary.names, objective.concept_looks)
        network = train(start, groups, objective, trange(STEPS, desc=kind), RATE)
        shipped_path(kind).write_bytes(network.to_bytes())
        print(f"{kind}: validation mAP of concepts {validation_map(network):.3f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:] or KINDS)
