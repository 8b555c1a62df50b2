"""Both towers on the CPU, through OpenVINO."""

import hashlib
import queue
import threading
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
import openvino as ov

from vqe import runtime
from vqe.cache import built_once
from vqe.siglip.tokens import Tokenizer

CONVERTED = "siglip2-base-patch16-224-v1"  # rename when the graphs or the ranges change


def _convert(folder: Path) -> None:
    from vqe.siglip.convert import convert

    convert(folder)


def _compile(tower: str, hint: str) -> ov.CompiledModel:
    """Compiling takes longer than a whole search, so the result is kept for this runtime and processor."""
    core, path = runtime.core(), built_once(CONVERTED, _convert) / f"{tower}.xml"
    # Float layers stay in 32 bits so that every processor gives the same vectors. Pinning threads to cores would
    # starve the decoders and the server that share them.
    settings = {"PERFORMANCE_HINT": hint, "INFERENCE_PRECISION_HINT": "f32", "ENABLE_CPU_PINNING": False}
    machine = [core.get_property("CPU", name) for name in ("FULL_DEVICE_NAME", "RANGE_FOR_STREAMS")]
    key = hashlib.sha256(repr((ov.__version__, machine, path.stat().st_mtime_ns)).encode()).hexdigest()[:12]

    def compile_in(folder: Path) -> ov.CompiledModel:
        return core.compile_model(path, "CPU", settings | {"CACHE_DIR": str(folder)})

    return compile_in(built_once(f"{CONVERTED}-{tower}-{key}", compile_in))


class CpuImageEncoder:
    """One picture at a time on each of several streams, which beats batching on a CPU."""

    batch_size = 1

    def __init__(self) -> None:
        model = _compile("image", "THROUGHPUT")
        self.streams: int = model.get_property("OPTIMAL_NUMBER_OF_INFER_REQUESTS")
        self._idle: queue.SimpleQueue[ov.InferRequest] = queue.SimpleQueue()
        for _ in range(self.streams):
            self._idle.put(model.create_infer_request())

    def encode(self, pictures: Sequence[np.ndarray]) -> np.ndarray:
        request = self._idle.get()
        try:
            return np.stack([request.infer([pixels])[0] for pixels in pictures])
        finally:
            self._idle.put(request)


class CpuTextEncoder:
    def __init__(self) -> None:
        folder = built_once(CONVERTED, _convert)
        self._request = _compile("text", "LATENCY").create_infer_request()
        self._lock = threading.Lock()
        self._tokenizer = Tokenizer(folder)
        self._words = np.load(folder / "words.npy", mmap_mode="r")

    def encode(self, text: str) -> np.ndarray:
        return recently_encoded(self, text.lower()).copy()

    def run(self, text: str) -> np.ndarray:
        words = self._words[self._tokenizer(text)].astype(np.float32)
        with self._lock:
            return np.asarray(self._request.infer([words])[0][0])


# A search's later pages, its reasons and its moments all ask for the same text again.
recently_encoded = lru_cache(maxsize=256)(CpuTextEncoder.run)
