"""The baselines: the steps that make a photo searchable in Immich, rebuilt on the same libraries. It is not Immich.

As in its media repository and its CLIP encoder: one decode, shrunk to 1440 px on the short side; from that a JPEG
preview and a 250 px WebP; then the preview is decoded again, resized by Pillow, and embedded in fp32. Immich names a
pipeline colour space, which makes sharp decode at full size, so this does too.

Left out, in the baselines' favour: the checksum, ExifTool, the ThumbHash, the database, the queues and HTTP.
The weights are random, which does not change the time.

    python -m benchmarks.indexing.immich ENCODER PHOTOS OUTPUT
"""

import os
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from PIL import Image, ImageOps

from benchmarks.measuring import Run, cores, run
from vqe.cache import built_once

CLIP, SIGLIP = "clip-vit-b-32", "siglip2-vit-b-16"
PREVIEW_SIDE, THUMBNAIL_SIDE, MODEL_SIDE, QUALITY = 1440, 250, 224, 80
# One thread for each worker is the quickest way through a queue of photos.
ENVIRONMENT = {"ORT_DISABLE_TELEMETRY": "1", "VIPS_CONCURRENCY": "1", "OPENBLAS_NUM_THREADS": "1"}


def baseline(encoder: str, folder: Path) -> Run:
    exported(encoder)
    with TemporaryDirectory() as output:
        return run(sys.executable, "-m", __name__, encoder, folder, output, environment=ENVIRONMENT)


def exported(encoder: str) -> Path:
    return built_once(f"benchmark-{encoder}", partial(_export, encoder)) / "model.onnx"


def _export(encoder: str, folder: Path) -> None:
    import torch
    import transformers

    # Each configuration's defaults are the base model at 224 px.
    if encoder == CLIP:
        tower = transformers.CLIPVisionModelWithProjection(transformers.CLIPVisionConfig(attn_implementation="eager"))
    else:
        tower = transformers.SiglipVisionModel(transformers.SiglipVisionConfig(attn_implementation="eager"))
    pixels = torch.zeros(1, 3, MODEL_SIDE, MODEL_SIDE)
    torch.onnx.export(tower.eval(), (pixels,), folder / "model.onnx", input_names=["image"], dynamo=False)


def _write_previews(photo: Path, preview: Path) -> None:
    import pyvips

    def shrunk(image: pyvips.Image, short_side: int) -> pyvips.Image:
        return image.resize(min(1, short_side / min(image.width, image.height)))

    decoded = shrunk(pyvips.Image.new_from_file(str(photo), access="sequential"), PREVIEW_SIDE).copy_memory()
    upright = decoded.autorot()
    # Optimised Huffman tables are sharp's default.
    upright.jpegsave(str(preview), Q=QUALITY, subsample_mode="off", optimize_coding=True, keep="none")
    shrunk(upright, THUMBNAIL_SIDE).webpsave(str(preview.with_suffix(".webp")), Q=QUALITY, keep="none")


def _embed(session: Any, encoder: str, preview: Path) -> None:
    with Image.open(preview) as image:
        size, bicubic = (MODEL_SIDE, MODEL_SIDE), Image.Resampling.BICUBIC
        square = ImageOps.fit(image, size, bicubic) if encoder == CLIP else image.resize(size, bicubic)
    pixels = np.asarray(square.convert("RGB"), np.float32) / 127.5 - 1
    session.run(None, {"image": pixels.transpose(2, 0, 1)[None]})


def _index(encoder: str, folder: str, output: str) -> None:
    os.environ.update(ENVIRONMENT)
    import onnxruntime
    import pyvips

    pyvips.cache_set_max(0)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    session = onnxruntime.InferenceSession(exported(encoder), options, providers=["CPUExecutionProvider"])

    def index_one(photo: Path) -> None:
        preview = Path(output, photo.name)
        _write_previews(photo, preview)
        _embed(session, encoder, preview)

    # All three libraries release the interpreter's lock while they work.
    with ThreadPoolExecutor(cores()) as workers:
        list(workers.map(index_one, Path(folder).iterdir()))


if __name__ == "__main__":
    _index(*sys.argv[1:])
