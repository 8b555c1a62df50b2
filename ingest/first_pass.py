"""The first pass: from one decode of a file, everything that makes it searchable.

Decoders run in child processes, one for each core, while threads keep the image encoder's streams full.
"""

import itertools
import queue
import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from typing import Self

from ingest.children import drained
from ingest.media import Decoded
from ingest.media.worker import Decoder
from ingest.record import Facts, Unreadable
from ingest.tagging import Tagger, Tags
from vqe.models import ImageEncoder, Model
from vqe.threads import one_blas_thread, usable_cores
from vqe.vectors import pack

VERSION = 1  # raise it when files must be read again
MOST_DECODERS = 16


@dataclass(frozen=True)
class Record:
    facts: Facts
    thumbnail: bytes
    vectors: dict[str, bytes]  # by part
    tags: Tags


Outcome = Record | Unreadable | OSError


class FirstPass:
    """`submit` files, and `collect` an outcome for each. A fault that is no file's is raised by `collect`."""

    def __init__(self, model: Model) -> None:
        self._encoder: ImageEncoder = model.image_encoder()
        self._tagger = Tagger(model.bank())
        self._decoders = [Decoder() for _ in range(min(usable_cores(), MOST_DECODERS))]
        self._paths: queue.PriorityQueue[tuple[int, int, str, str]] = queue.PriorityQueue()
        self._decoded: queue.Queue[tuple[str, Decoded]] = queue.Queue(
            2 * self._encoder.batch_size * self._encoder.streams
        )
        self._outcomes: queue.SimpleQueue[tuple[str, Outcome] | BaseException] = queue.SimpleQueue()
        self._arrival = itertools.count()
        self._closed = threading.Event()
        self._held = ExitStack()
        self._held.enter_context(one_blas_thread())
        self._encoding = [self._start(self._encode) for _ in range(self._encoder.streams)]
        for decoder in self._decoders:
            self._start(self._decode, decoder)

    def submit(self, key: str, path: str, priority: int = 0) -> None:
        self._paths.put((-priority, next(self._arrival), key, path))

    def collect(self, wait_seconds: float) -> dict[str, Outcome]:
        """The outcomes that are ready, after waiting at most so long for the first."""
        outcomes: dict[str, Outcome] = {}
        for ready in drained(self._outcomes, wait_seconds):
            if isinstance(ready, BaseException):
                raise ready
            outcomes[ready[0]] = ready[1]
        return outcomes

    def close(self) -> None:
        self._closed.set()
        for decoder in self._decoders:
            decoder.close()
        for thread in self._encoding:
            thread.join()  # the runtime aborts a process that exits during an inference
        self._held.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _start(self, step: Callable[..., None], *arguments: object) -> threading.Thread:
        def repeat() -> None:
            try:
                while not self._closed.is_set():
                    with suppress(queue.Empty):
                        step(*arguments)
            except BaseException as error:
                self._outcomes.put(error)

        thread = threading.Thread(target=repeat, daemon=True)
        thread.start()
        return thread

    def _decode(self, decoder: Decoder) -> None:
        *_, key, path = self._paths.get(timeout=0.05)
        try:
            decoded = decoder.read(path)
        except ChildProcessError:
            raise
        except (Unreadable, OSError) as error:
            self._outcomes.put((key, error))
            return
        while not self._closed.is_set():
            with suppress(queue.Full):
                self._decoded.put((key, decoded), timeout=0.5)
                break

    def _encode(self) -> None:
        batch = [self._decoded.get(timeout=0.05)]
        with suppress(queue.Empty):
            while len(batch) < self._encoder.batch_size:
                batch.append(self._decoded.get_nowait())
        vectors = self._encoder.encode([decoded.pixels for _, decoded in batch])
        for (key, decoded), parts in zip(batch, vectors, strict=True):
            tags = self._tagger.tag(parts, decoded.facts)
            self._outcomes.put((key, Record(decoded.facts, decoded.thumbnail, pack(parts), tags)))
