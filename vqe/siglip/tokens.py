"""SigLIP2's tokenizer, read from its SentencePiece file, which loads ten times faster than the JSON form."""

from pathlib import Path

from sentencepiece import SentencePieceProcessor

from vqe.siglip.shape import TEXT_TOKENS

PAD, END = 0, 1


class Tokenizer:
    def __init__(self, folder: Path) -> None:
        self._pieces = SentencePieceProcessor(model_proto=(folder / "tokenizer.model").read_bytes())

    def __call__(self, text: str) -> list[int]:
        """Lower-cased and padded, as the model was trained. Longer text is cut."""
        tokens = [*self._pieces.encode(text.lower())[: TEXT_TOKENS - 1], END]
        return tokens + [PAD] * (TEXT_TOKENS - len(tokens))
