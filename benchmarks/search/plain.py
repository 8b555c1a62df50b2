"""The baseline: the same text tower in transformers, and a NumPy dot product over the library's vectors."""

from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from vqe.siglip.checkpoint import checkpoint
from vqe.siglip.tokens import Tokenizer
from vqe.vectors import packed_sizes, unpack_wholes

RESULTS = 50


def stored_wholes(library: Path, width: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Items and their whole pictures' vectors, straight from the segments' files. A synthetic item has one picture."""
    for path in library.glob("index/*/wholes.bin"):
        if len(ids := np.fromfile(path.with_name("items.bin"), np.int64)):
            yield ids, unpack_wholes(np.fromfile(path, np.uint8).reshape(-1, packed_sizes(width)[0]))


def plain_search(path: Path) -> Callable[[str], np.ndarray]:
    import torch
    import transformers

    transformers.logging.set_verbosity_error()  # it lists the image tower's tensors as unexpected
    transformers.logging.disable_progress_bar()
    tower, tokenizer = transformers.SiglipTextModel.from_pretrained(checkpoint()).eval(), Tokenizer(checkpoint())
    vectors = np.concatenate([wholes for _, wholes in stored_wholes(path, tower.config.projection_size)])

    def search(text: str) -> np.ndarray:
        with torch.inference_mode():
            distances = vectors @ -tower(torch.tensor([tokenizer(text)])).pooler_output[0].numpy()
        best = np.argpartition(distances, min(RESULTS, len(distances) - 1))[:RESULTS]
        return best[np.argsort(distances[best])]

    return search
