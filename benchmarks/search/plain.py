"""The baseline: the same text tower in transformers, and a NumPy dot product over the library's vectors."""

from collections.abc import Callable
from contextlib import closing
from pathlib import Path

import numpy as np
from sqlalchemy import select

from memexqa.catalog.schema import embeddings
from memexqa.catalog.store import Store
from vqe.siglip.checkpoint import checkpoint
from vqe.siglip.tokens import Tokenizer
from vqe.vectors import WHOLE, unpack_wholes

RESULTS = 50


def plain_search(path: Path) -> Callable[[str], np.ndarray]:
    import torch
    import transformers

    transformers.logging.set_verbosity_error()  # it lists the image tower's tensors as unexpected
    transformers.logging.disable_progress_bar()
    tower, tokenizer = transformers.SiglipTextModel.from_pretrained(checkpoint()).eval(), Tokenizer(checkpoint())
    with closing(Store(path).database) as database, database.reading() as connection:
        vectors = unpack_wholes(
            connection.scalars(select(embeddings.c.vectors).where(embeddings.c.part == WHOLE)).all()
        )

    def search(text: str) -> np.ndarray:
        with torch.inference_mode():
            distances = vectors @ -tower(torch.tensor([tokenizer(text)])).pooler_output[0].numpy()
        best = np.argpartition(distances, min(RESULTS, len(distances) - 1))[:RESULTS]
        return best[np.argsort(distances[best])]

    return search
