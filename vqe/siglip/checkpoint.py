"""The published SigLIP2 files."""

from pathlib import Path

from vqe.hub import Published

REPOSITORY = "google/siglip2-base-patch16-224"
REVISION = "75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2"
FILES = ("config.json", "tokenizer.model", "model.safetensors")
PUBLISHED = Published("picture model", REPOSITORY, REVISION, FILES, "1.5 GB")


def checkpoint() -> Path:
    return PUBLISHED.folder()
