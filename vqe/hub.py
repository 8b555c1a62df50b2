"""Fetches published models from the Hugging Face hub."""

import logging
from dataclasses import dataclass
from pathlib import Path

from vqe.models import ModelUnavailable

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Published:
    role: str  # in the owner's words: "picture model"
    repository: str
    revision: str
    files: tuple[str, ...]  # the first lies at the repository's top
    size: str

    def folder(self) -> Path:
        """Holds `files`, which are downloaded on first use. Once they are there, no connection is made."""
        from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url, try_to_load_from_cache

        cached = [try_to_load_from_cache(self.repository, name, revision=self.revision) for name in self.files]
        if all(isinstance(path, str) for path in cached):
            return Path(str(cached[0])).parent
        named = f"{self.role} {self.repository} ({self.size})"
        log.warning("First use: downloading the %s from huggingface.co.", named)
        logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
        try:
            # A download retries for half a minute. Without a network, this says so at once.
            get_hf_file_metadata(hf_hub_url(self.repository, self.files[0], revision=self.revision))
            paths = [hf_hub_download(self.repository, name, revision=self.revision) for name in self.files]
        except Exception as error:  # the client raises its own errors, its HTTP library's and the system's
            raise ModelUnavailable(
                f"The {named} is not on this computer and could not be downloaded ({type(error).__name__}). Check the "
                "connection to huggingface.co and the free disk space, then try again. It is needed once; after that "
                "MemexQA works offline."
            ) from error
        return Path(paths[0]).parent


def quiet_loading() -> None:
    """Transformers draws a bar for each model, and lists the tower that is left out as unexpected."""
    from transformers.utils import logging

    logging.set_verbosity_error()
    logging.disable_progress_bar()
