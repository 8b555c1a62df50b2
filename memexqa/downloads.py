"""The published models that MemexQA downloads, each when it is first needed."""

from collections.abc import Callable
from dataclasses import dataclass

from ingest.audio.checkpoints import CLAP, WHISPER
from ingest.faces.weights import SFACE, YUNET
from vqe import sentences
from vqe.hub import Published
from vqe.readers import smolvlm_graph, t5_graph
from vqe.siglip import checkpoint


@dataclass(frozen=True)
class Download:
    published: Published
    fetch: Callable[[], object]  # returns at once if it is there, and raises ModelUnavailable if it cannot be had


def downloads() -> list[Download]:
    from_hub = (checkpoint.PUBLISHED, sentences.PUBLISHED, WHISPER, CLAP, t5_graph.PUBLISHED, smolvlm_graph.PUBLISHED)
    faces = (Download(network.published, network.cached) for network in (YUNET, SFACE))
    return [*(Download(published, published.folder) for published in from_hub), *faces]
