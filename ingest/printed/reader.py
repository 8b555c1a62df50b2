"""Reads a picture's text with PaddleOCR's PP-OCRv6, which the rapidocr package bundles."""

import re
from importlib.resources import files
from typing import Any

import numpy as np

from ingest.printed.layout import rows_of
from vqe.models import ModelUnavailable
from vqe.threads import usable_cores

PIXELS = 1_300_000  # enough for the small print of a page, whatever its shape
LONGEST_SIDE = 4000
SHORTEST_SIDE = 16  # rapidocr would enlarge a sliver without bound
PAGE = 5  # with this many pieces of text, a picture that reads badly is turned and read again
LEGIBLE = 0.6
CERTAIN = 0.85  # foliage and fences read as a letter or two; a picture has text if some word is read this surely

_WORD = re.compile(r"[^\W_]{3}|[\u3040-\u30ff\u3400-\u9fff]{2}")
_MODELS = {"Det": "PP-OCRv6_det_small.onnx", "Rec": "PP-OCRv6_rec_small.onnx"}

Piece = tuple[str, float, np.ndarray]  # its text, how surely that is read, and its corners


def long_side_for(width: int, height: int) -> int:
    return min(round((PIXELS * max(width, height) / min(width, height)) ** 0.5), LONGEST_SIDE)


class PrintReader:
    def __init__(self) -> None:
        try:
            from rapidocr import EngineType, RapidOCR
        except ImportError as error:
            raise ModelUnavailable(f"The text reader rapidocr cannot be loaded ({error}). Install it again.") from error
        settings: dict[str, Any] = {
            "Global.log_level": "critical",
            "Global.text_score": 0.0,
            "Global.max_side_len": LONGEST_SIDE,
            "Global.use_vertical_padding": False,  # it would blow a panorama up to many times its size
            "Global.use_cls": False,  # it turns single pieces over, and makes 06"8 of 8.90
            "Det.limit_side_len": 32,  # enlarges nothing
            "Rec.rec_batch_num": 1,  # with the next, pads nothing
            "Rec.rec_img_shape": [3, 48, 48],
            "EngineConfig.openvino.enable_cpu_pinning": False,
            "EngineConfig.openvino.inference_num_threads": usable_cores(),
        }
        for part, name in _MODELS.items():  # without a path, rapidocr would download a model
            if not (path := files("rapidocr") / "models" / name).is_file():
                raise ModelUnavailable(f"The text reader's model {name} is missing. Install rapidocr again.")
            settings |= {f"{part}.engine_type": EngineType.OPENVINO, f"{part}.model_path": str(path)}
        self._engine = RapidOCR(params=settings)

    def read(self, pixels: np.ndarray) -> str:
        """From uint8 RGB, the text as `rows_of` lays it out; empty if there is none."""
        pieces = self._pieces(pixels) if min(pixels.shape[:2]) >= SHORTEST_SIDE else []
        if len(pieces) >= PAGE:
            sideways = np.mean([np.ptp(box[:, 1]) > 1.5 * np.ptp(box[:, 0]) for *_, box in pieces]) > 0.5
            if sideways:  # a page photographed from above has no way up that the camera could know
                pieces = max((self._pieces(np.rot90(pixels, turns)) for turns in (1, 3)), key=_certain_letters)
            elif np.median([score for _, score, _ in pieces]) < CERTAIN:
                pieces = max(pieces, self._pieces(np.rot90(pixels, 2)), key=_certain_letters)
        if not _certain_letters(pieces):
            return ""
        texts, _, boxes = zip(*(piece for piece in pieces if piece[1] >= LEGIBLE), strict=True)
        return rows_of(texts, np.array(boxes, float))

    def _pieces(self, pixels: np.ndarray) -> list[Piece]:
        found: Any = self._engine(np.ascontiguousarray(pixels[..., ::-1]))
        return list(zip(found.txts, found.scores, found.boxes, strict=True)) if getattr(found, "txts", None) else []


def _certain_letters(pieces: list[Piece]) -> int:
    return sum(len(text) for text, score, _ in pieces if score >= CERTAIN and _WORD.search(text))
