"""The GPU's code with the real weights: on the GPU where there is one, and else on the CPU in its stead."""

from functools import partial

import numpy as np
import openvino as ov
import openvino.opset13 as op
import pytest
import torch
from PIL import Image
from skimage import data

from ingest.audio import whisper
from ingest.audio.speech import lowered
from tests.recordings import noise, spoken
from vqe import devices
from vqe.readers import gpu as readers_gpu
from vqe.readers import layers, picture, text
from vqe.siglip import gpu as siglip_gpu
from vqe.siglip.convert import RANGES, reference_picture
from vqe.training.captioned import model_input


@pytest.fixture(autouse=True)
def device(monkeypatch):
    monkeypatch.setattr(devices, "given_up", [])
    monkeypatch.delenv("MEMEXQA_DEVICE", raising=False)
    found = devices.gpu.__wrapped__()
    monkeypatch.setattr(devices, "gpu", lambda: found or "cpu")
    if not found:  # half precision would take a CPU minutes
        monkeypatch.setattr(whisper, "_on_gpu", partial(whisper._on_gpu, precision="float32"))
        monkeypatch.setattr(readers_gpu, "HALF", torch.float32)
        monkeypatch.setattr(siglip_gpu, "HALF", torch.float32)
    yield found or "cpu"
    assert devices.given_up == []


def test_the_image_tower_gives_vectors_that_mix_with_the_cpus():
    encoder, pictures = siglip_gpu.GpuImageEncoder(), [reference_picture(), model_input(Image.fromarray(data.rocket()))]
    exact = encoder.encode(pictures)
    assert encoder.batch_size > 1
    assert exact[0, 0] @ np.load(RANGES)["reference_image"] > 0.999
    assert exact.shape == (2, 17, 768) and exact[0, 1] @ exact[0, 16] < 0.98
    cosines = (exact * encoder.guarded.on_cpu.encode(pictures)).sum(axis=-1)
    assert cosines[:, 0].min() > 0.99 and cosines.min() > 0.97


def test_a_batch_of_clips_keeps_each_ones_language_and_words():
    clips = [spoken("Happy birthday to my little sister."), noise(1), spoken("Muchas gracias por venir a casa.", "es")]
    english, nothing, spanish = whisper.Whisper().transcribe(list(map(lowered, clips)))
    assert "sister" in "".join(token.text for token in english)
    assert "gracias" in "".join(token.text for token in spanish)
    assert nothing == []


def test_the_text_reader_answers_as_on_the_cpu():
    reader = text.TextReader()
    reading = reader.read("Ana fed the goats. Later Ben baked a rhubarb pie.", "What did Ben bake?")
    assert "rhubarb pie" in reading.answers[0][0]
    assert reader._encoder.guarded.uses_gpu and reader._decoder.guarded.uses_gpu


def test_the_picture_reader_answers_as_on_the_cpu(monkeypatch):
    whole = picture._by_token
    monkeypatch.setattr(picture, "_by_token", lambda grid: whole(grid)[:, :64])  # a strip, for a sixteenth of the work
    reader = picture.PictureReader()
    look = reader.look(Image.new("RGB", (64, 64), "red"), "What color is this? Give a very brief answer.")
    assert reader.weigh(look, ["dark blue", "red", "white"]).argmax() == 1
    assert reader._eye.guarded.uses_gpu and reader._decoder.guarded.uses_gpu


def test_sums_beyond_half_precision_pass_through_its_weights(tmp_path, monkeypatch, device):
    monkeypatch.setattr(readers_gpu, "HALF", torch.float16)
    given, chance = op.parameter([1, -1, 64], np.float32), np.random.default_rng(0)
    layers.save(ov.Model([layers.linear(given, chance.normal(size=(8, 64)))], [given]), path := tmp_path / "a.xml")
    large = chance.normal(0, 1e6, (1, 3, 64)).astype(np.float32)
    (got,), (right,) = readers_gpu.TorchGraph(path, device)(large), layers.Graph(path)(large)
    assert 0 < np.linalg.norm(got - right) < 0.002 * np.linalg.norm(right)
