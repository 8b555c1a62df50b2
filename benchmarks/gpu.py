"""Each model on the GPU, beside plain transformers in half precision on the same GPU."""

import statistics
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from benchmarks.measuring import note, seconds
from vqe import devices
from vqe.hub import Published, quiet_loading

PASSAGE, QUESTION = "Ana fed the goats before lunch. " * 30 + "Later Ben baked a rhubarb pie.", "Who baked?"
SEEN = "What is in this picture? Give a very brief answer."
ROUNDS = 5

Work = Callable[[], object]


def measure(data: Path) -> dict[str, Any]:
    if not (device := devices.gpu()):
        return {"gpu": None, "note": "No CUDA or MPS device was found, so nothing was timed."}
    return {"gpu": device, **compare(data, device)}


def compare(data: Path, device: str) -> dict[str, Any]:
    quiet_loading()
    figures = {}
    for prepare in (_image_tower, _whisper, _text_reader, _picture_reader):
        note(f"Timing the {(name := prepare.__name__[1:])}")
        given_up = len(devices.given_up)
        ours, plain = map(_median_seconds, prepare(data, device))
        figures[name] = {
            "stayed_on_gpu": len(devices.given_up) == given_up,
            "ms": round(1000 * ours, 1),
            "transformers_ms": round(1000 * plain, 1),
            "vs_transformers": round(plain / ours, 2),
        }
    return figures


def _median_seconds(work: Work) -> float:
    """Both sides end by fetching their result, which waits for the GPU."""
    work()
    return statistics.median(seconds(work) for _ in range(ROUNDS))


def _plain(kind: str, published: Published, device: str, dtype: str = "float16") -> tuple[Any, Any]:
    """The processor and the model. Their configuration files, which MemexQA does without, are fetched."""
    import transformers

    source = {"pretrained_model_name_or_path": published.repository, "revision": published.revision}
    model = getattr(transformers, kind).from_pretrained(**source, dtype=dtype).to(device).eval().requires_grad_(False)
    return transformers.AutoProcessor.from_pretrained(**source), model


def _photos(data: Path, count: int) -> list[Image.Image]:
    return [Image.open(path).convert("RGB") for path in islice(sorted((data / "flickr-train").rglob("*.jpg")), count)]


def _image_tower(data: Path, device: str) -> tuple[Work, Work]:
    from vqe.siglip import Siglip
    from vqe.siglip.checkpoint import PUBLISHED
    from vqe.training.captioned import model_input

    encoder, (processor, model) = Siglip().image_encoder(), _plain("SiglipVisionModel", PUBLISHED, device)
    pictures = list(map(model_input, _photos(data, encoder.batch_size)))
    return (
        lambda: encoder.encode(pictures),
        lambda: model(**processor(images=pictures, return_tensors="pt").to(device, model.dtype)).pooler_output.cpu(),
    )


def _whisper(data: Path, device: str) -> tuple[Work, Work]:
    from ingest.audio.checkpoints import WHISPER
    from ingest.audio.examples import read_recording
    from ingest.audio.listening import GPU_WINDOWS
    from ingest.audio.speech import lowered
    from ingest.audio.voice import VOICE_RATE
    from ingest.audio.whisper import Whisper

    paths = sorted(path for path in (data / "speech").iterdir() if path.suffix != ".json")[:GPU_WINDOWS]
    clips: list[np.ndarray] = [lowered(read_recording(path))[: 30 * VOICE_RATE] for path in paths]
    whisper, (processor, model) = Whisper(), _plain("WhisperForConditionalGeneration", WHISPER, device)

    def plain() -> object:
        given = processor(clips, sampling_rate=VOICE_RATE, return_tensors="pt").to(device, model.dtype)
        return processor.batch_decode(model.generate(**given, num_beams=1))

    return lambda: whisper.transcribe(clips), plain


def _text_reader(_: Path, device: str) -> tuple[Work, Work]:
    from vqe.readers import text_reader
    from vqe.readers.t5_graph import PUBLISHED
    from vqe.readers.writing import MOST_TOKENS

    tokenizer, model = _plain("T5ForConditionalGeneration", PUBLISHED, device, "bfloat16")  # float16 overflows

    def plain() -> object:
        given = tokenizer(f"{PASSAGE} Question: {QUESTION} Short answer:", return_tensors="pt").to(device)
        return tokenizer.batch_decode(model.generate(**given, max_new_tokens=MOST_TOKENS))

    return lambda: text_reader().read(PASSAGE, QUESTION), plain


def _picture_reader(data: Path, device: str) -> tuple[Work, Work]:
    from vqe.readers import picture_reader
    from vqe.readers.smolvlm_graph import PUBLISHED
    from vqe.readers.writing import MOST_TOKENS

    (photo,), (processor, model) = _photos(data, 1), _plain("AutoModelForImageTextToText", PUBLISHED, device)

    def plain() -> object:
        prompt = f"<|im_start|>User:<image>{SEEN}<end_of_utterance>\nAssistant:"
        given = processor(text=prompt, images=[photo], do_image_splitting=False, return_tensors="pt")
        return processor.batch_decode(model.generate(**given.to(device, model.dtype), max_new_tokens=MOST_TOKENS))

    return lambda: picture_reader().answer(picture_reader().look(photo, SEEN)), plain
