"""Fetches the published SigLIP2 files. This is the only code in MemexQA that uses the network."""

import logging
from pathlib import Path

from vqe.models import ModelUnavailable

REPOSITORY = "google/siglip2-base-patch16-224"
REVISION = "75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2"
FILES = ("config.json", "tokenizer.model", "model.safetensors")

log = logging.getLogger(__name__)


def checkpoint() -> Path:
    """The folder that holds `FILES`, downloaded on first use. Once they are there, no connection is made."""
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url, try_to_load_from_cache

    cached = [try_to_load_from_cache(REPOSITORY, name, revision=REVISION) for name in FILES]
    if all(isinstance(path, str) for path in cached):
        return Path(str(cached[0])).parent
    log.warning("First use: downloading the picture model %s (1.5 GB) from huggingface.co.", REPOSITORY)
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    try:
        # A download retries for half a minute. Without a network, this says so at once.
        get_hf_file_metadata(hf_hub_url(REPOSITORY, FILES[0], revision=REVISION))
        paths = [hf_hub_download(REPOSITORY, name, revision=REVISION) for name in FILES]
    except Exception as error:  # the client raises its own errors, its HTTP library's and the system's
        raise ModelUnavailable(
            f"The picture model {REPOSITORY} (1.5 GB) is not on this computer and could not be downloaded "
            f"({type(error).__name__}). Check the connection to huggingface.co and the free disk space, then try "
            "again. It is needed once; after that MemexQA works offline."
        ) from error
    return Path(paths[0]).parent
