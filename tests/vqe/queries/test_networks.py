import numpy as np
import pytest
import torch

from vqe.queries.lexicon import word_vectors
from vqe.queries.mining import Pair
from vqe.queries.network import KINDS, Network, scaled, shipped_network
from vqe.queries.terms import terms
from vqe.queries.training import in_torch, summed_loss
from vqe.queries.tuning import fine_tune
from vqe.queries.validation import VALIDATION
from vqe.vocabulary import read_vocabulary


def test_both_losses():
    logits, labels = torch.tensor([[2.0, 0, -1]]), torch.tensor([[1.0, 1, 0]])
    assert summed_loss(logits, labels, "sigmoid").item() == pytest.approx(1.1333, abs=1e-4)
    assert summed_loss(logits, labels, "softmax").item() == pytest.approx(1.1698, abs=1e-4)


@pytest.mark.parametrize("kind", KINDS)
def test_numpy_serves_what_torch_trained(kind):
    network = Network.from_bytes(shipped_network(kind).to_bytes())
    queries = [word_vectors().of(terms(text)) for text in ("wedding", "a red kite over the stormy sea", "ski trip")]
    with torch.no_grad():
        heads = in_torch(network).eval()([torch.from_numpy(scaled(vectors)) for vectors in queries])
    for at, vectors in enumerate(queries):
        for served, trained in zip(network.heads(vectors), heads, strict=True):
            np.testing.assert_allclose(served, trained[at], atol=1e-3)


@pytest.mark.parametrize("kind", KINDS)
def test_shipped_networks_know_what_an_occasion_looks_like(kind):
    network = shipped_network(kind)
    assert (network.kind, network.names) == (kind, read_vocabulary().names)
    assert {"snow", "skiing", "ski slope"} <= set(network.best(terms("our ski holiday"), 8))
    assert network.best(terms("zyxwa")) == {}


def test_only_the_rnn_reads_word_order():
    there, back = (terms(text) for text in ("dog chases boy", "boy chases dog"))
    assert shipped_network("maxmlp").best(there) == pytest.approx(shipped_network("maxmlp").best(back))
    assert shipped_network("rnn").best(there) != pytest.approx(shipped_network("rnn").best(back))


def test_fine_tuning_learns_a_query_and_harms_no_others():
    base = shipped_network("maxmlp")
    tuned = fine_tune(base, [Pair("the retreat", {"canoe": 1.0, "lake": 0.8})])
    assert "canoe" not in base.best(terms("retreat"), 5)
    assert {"canoe", "lake"} <= set(tuned.network.best(terms("retreat"), 5))
    assert tuned.harmless


def test_fine_tuning_on_wrong_labels_is_found_harmful():
    queries = [line.split("\t")[0] for line in VALIDATION.read_text(encoding="utf-8").splitlines()]
    assert not fine_tune(shipped_network("maxmlp"), [Pair(query, {"receipt": 1.0}) for query in queries[:80]]).harmless
