"""CLAP (Wu et al., 2023), which puts recordings and their descriptions in one space."""

from collections.abc import Sequence

import numpy as np
import torch
from transformers import AutoTokenizer, ClapAudioModelWithProjection, ClapFeatureExtractor, ClapTextModelWithProjection

from ingest.audio.checkpoints import CLAP
from vqe.devices import Guarded, finite
from vqe.hub import quiet_loading
from vqe.vectors import unit

TOLERANCE = 0.02  # both devices work in 32 bits


class Clap:
    """The audio tower."""

    def __init__(self) -> None:
        quiet_loading()
        self._extractor = ClapFeatureExtractor.from_pretrained(CLAP.folder())
        hiss = np.random.default_rng(0).normal(0, 0.1, 48_000).astype(np.float32)
        self._tower = Guarded(CLAP.role, _tower, _tower, lambda tower: [self._run(tower, hiss)], TOLERANCE)

    def encode(self, clip: np.ndarray) -> np.ndarray:
        """Up to ten seconds at 48 kHz to a unit vector [512]."""
        return self._tower.run(lambda tower: self._run(tower, clip))

    def _run(self, tower: ClapAudioModelWithProjection, clip: np.ndarray) -> np.ndarray:
        with torch.inference_mode():
            spectrum = self._spectrum(clip)[None, None].to(tower.device)
            # No clip is longer than the model's input, so the branch that fuses several crops stays off.
            return unit(finite(tower(spectrum, is_longer=torch.zeros(1, 1)).audio_embeds[0].cpu().numpy()))

    def _spectrum(self, clip: np.ndarray) -> torch.Tensor:
        """[frames, mels] in decibels, as the extractor gives, whose loop over frames costs a third of the model."""
        extractor = self._extractor
        size, filled = extractor.fft_window_size, torch.from_numpy(np.resize(clip, extractor.nb_max_samples))
        waves = torch.stft(filled, size, extractor.hop_length, window=torch.hann_window(size), return_complex=True)
        power = (waves.real**2 + waves.imag**2).T @ torch.from_numpy(extractor.mel_filters).float()
        return 10 * power.clamp(min=1e-10).log10()


def encode_texts(texts: Sequence[str]) -> np.ndarray:
    """Unit vectors [texts, 512]. Only building the bank needs the text tower."""
    quiet_loading()
    tokens = AutoTokenizer.from_pretrained(CLAP.folder())(list(texts), padding=True, return_tensors="pt")
    with torch.inference_mode():
        return unit(ClapTextModelWithProjection.from_pretrained(CLAP.folder()).eval()(**tokens).text_embeds.numpy())


def _tower(device: str = "cpu") -> ClapAudioModelWithProjection:
    return ClapAudioModelWithProjection.from_pretrained(CLAP.folder()).to(device).eval()
