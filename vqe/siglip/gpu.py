"""The image tower in torch: batched and in half precision on a GPU."""

from collections.abc import Sequence

import numpy as np
import torch
from transformers import SiglipVisionModel

from vqe.devices import Guarded, finite
from vqe.hub import quiet_loading
from vqe.models import ImageEncoder
from vqe.siglip.checkpoint import checkpoint
from vqe.siglip.convert import reference_picture
from vqe.siglip.cpu import CpuImageEncoder
from vqe.siglip.shape import window_bias

HALF = torch.float16
TOLERANCE = 0.16  # a cosine of 0.987; int8 itself is half as far from the exact vectors


class TorchImageEncoder:
    batch_size = 64
    streams = 2  # one batch is tagged and packed while the GPU has the next

    def __init__(self, device: str) -> None:
        quiet_loading()
        self._device = device
        self._model = SiglipVisionModel.from_pretrained(checkpoint(), dtype=HALF).to(device).eval()
        self._windows = torch.from_numpy(window_bias()).to(device, HALF)

    def encode(self, pictures: Sequence[np.ndarray]) -> np.ndarray:
        with torch.inference_mode():
            pixels = torch.from_numpy(np.stack(pictures)).to(self._device).permute(0, 3, 1, 2).to(HALF)
            tokens = self._model(pixel_values=pixels / 127.5 - 1).last_hidden_state
            head = self._model.head
            probes = head.probe.expand(len(tokens), len(self._windows), -1)
            pooled = head.attention(probes, tokens, tokens, attn_mask=self._windows, need_weights=False)[0]
            pooled = pooled + head.mlp(head.layernorm(pooled))
            return finite(torch.nn.functional.normalize(pooled.float(), dim=-1).cpu().numpy())


class GpuImageEncoder:
    """Falls back to the CPU's tower."""

    def __init__(self) -> None:
        sample = reference_picture()
        pair = [sample, np.ascontiguousarray(sample[::-1])]
        self.guarded: Guarded[ImageEncoder] = Guarded(
            "picture model", CpuImageEncoder, TorchImageEncoder, lambda tower: list(tower.encode(pair)), TOLERANCE
        )
        chosen: ImageEncoder | type[TorchImageEncoder] = (
            TorchImageEncoder if self.guarded.uses_gpu else self.guarded.on_cpu
        )
        self.batch_size, self.streams = chosen.batch_size, chosen.streams

    def encode(self, pictures: Sequence[np.ndarray]) -> np.ndarray:
        return self.guarded.run(lambda tower: tower.encode(pictures))
