"""From words to concepts: the learned query embedding against matching, and what clicks teach a library."""

from pathlib import Path
from typing import Any

from benchmarks.measuring import note
from benchmarks.query_embedding.clicks import simulate
from benchmarks.query_embedding.comparison import caption_queries, compare, phrase_queries
from memexqa.search.clicks.pretraining.pairs import training_groups
from memexqa.search.clicks.pretraining.photos import Photos
from vqe.queries.network import KINDS
from vqe.queries.terms import query_key
from vqe.siglip import Siglip


def measure(data: Path) -> dict[str, Any]:
    bank = (model := Siglip()).bank()
    (training, validation), test = (
        Photos.read(model, data / "flickr-train").split(),
        Photos.read(model, data / "flickr"),
    )
    trained = {query_key(pair.query) for pairs, _ in training_groups(training, bank.vocabulary) for pair in pairs}
    note("Comparing the methods")
    captions = compare(bank, caption_queries(validation, trained, each=2), caption_queries(test, trained, each=5))
    phrases = compare(bank, phrase_queries(validation, trained, "validation"), phrase_queries(test, trained, "test"))
    better = max(KINDS, key=lambda kind: captions.validated[kind] * phrases.validated[kind])
    note("Simulating clicks")
    return {
        "better_model": better,
        **captions.figures(better),
        "phrases": phrases.figures(better),
        "simulated_clicks": simulate(model, data / "flickr", test.captions),
    }
