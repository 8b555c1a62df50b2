"""The image tower in torch: batched and in half precision on a GPU."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from transformers import SiglipVisionModel
from transformers.utils import logging as transformers_logging

from vqe.siglip.shape import window_bias


def best_device() -> str | None:
    if torch.cuda.is_available():
        return "cuda"
    return "mps" if torch.backends.mps.is_available() else None


class TorchImageEncoder:
    batch_size = 64
    streams = 1

    def __init__(self, checkpoint: Path, device: str) -> None:
        transformers_logging.set_verbosity_error()  # it lists the text tower's tensors as unexpected
        transformers_logging.disable_progress_bar()
        self._device, self._dtype = device, torch.float32 if device == "cpu" else torch.float16
        self._model = SiglipVisionModel.from_pretrained(checkpoint, dtype=self._dtype).to(device).eval()
        self._windows = torch.from_numpy(window_bias()).to(device, self._dtype)

    def encode(self, pictures: Sequence[np.ndarray]) -> np.ndarray:
        with torch.inference_mode():
            pixels = torch.from_numpy(np.stack(pictures)).to(self._device).permute(0, 3, 1, 2).to(self._dtype)
            tokens = self._model(pixel_values=pixels / 127.5 - 1).last_hidden_state
            head = self._model.head
            probes = head.probe.expand(len(tokens), len(self._windows), -1)
            pooled = head.attention(probes, tokens, tokens, attn_mask=self._windows, need_weights=False)[0]
            pooled = pooled + head.mlp(head.layernorm(pooled))
            return np.asarray(torch.nn.functional.normalize(pooled.float(), dim=-1).cpu().numpy())
