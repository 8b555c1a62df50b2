"""With the real weights, which the first run downloads."""

import numpy as np
import pytest
from safetensors import safe_open

from vqe.siglip import Siglip, graph
from vqe.siglip.checkpoint import checkpoint
from vqe.siglip.convert import RANGES, REFERENCE_TEXT, best_form, reference_picture
from vqe.siglip.quantise import Ranges, Seen, choose_ranges, quantise
from vqe.siglip.tokens import Tokenizer


def test_the_text_tower_agrees_with_the_reference_whatever_the_case():
    assert Siglip().text_encoder().encode(REFERENCE_TEXT.upper()) @ np.load(RANGES)["reference_text"] > 0.99


def test_text_is_padded_or_cut_to_64_tokens():
    tokenizer = Tokenizer(checkpoint())
    assert tokenizer("Dog") == [12240, 1] + [0] * 62
    assert len(long := tokenizer("dog " * 100)) == 64 and long[-1] == 1


def test_a_tower_that_int8_gets_wrong_stays_in_float():
    shipped = np.load(RANGES)
    wrong = {name: Ranges(*shipped[name] / 100) for name in shipped if name.startswith("vision_model")}
    with safe_open(checkpoint() / "model.safetensors", "np") as weights:
        model = best_form(graph.image_tower, weights.get_tensor, wrong, reference_picture(), shipped["reference_image"])
    assert "FakeQuantize" not in {node.get_type_name() for node in model.get_ops()}


@pytest.mark.parametrize("seed", range(5))
def test_a_quantised_layer_is_close_and_cannot_overflow(seed):
    chance = np.random.default_rng(seed)
    x = (chance.normal(size=(200, 64)) * chance.lognormal(size=64) + chance.normal(size=64)).astype(np.float32)
    weight, bias = chance.normal(size=(32, 64)).astype(np.float32), chance.normal(size=32).astype(np.float32)
    ranges = choose_ranges(weight, Seen(x.min(0), x.max(0), x.mean(0), x.std(0)), one_sided=False)
    layer = quantise(weight, bias, ranges)
    codes = np.clip(np.rint((x - ranges.low) / ranges.step), 0, 255)
    exact = x @ weight.T + bias
    assert np.abs(codes @ layer.weight.T * layer.scale + layer.bias - exact).mean() < 0.03 * exact.std()
    assert np.abs(layer.weight.astype(int).reshape(32, -1, 2).sum(axis=-1)).max() <= 128
