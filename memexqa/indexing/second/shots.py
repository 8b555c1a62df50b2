"""The step that makes all of a video searchable, and not only its poster frame."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from functools import cached_property
from typing import Any

import numpy as np
from sqlalchemy import Connection, delete, insert

from ingest import first_pass
from ingest.tagging import Tagger
from memexqa.catalog.database import chunks
from memexqa.catalog.schema.second_pass import key_frames
from memexqa.indexing.second.step import Found, Job, Step
from memexqa.indexing.tags import add_concepts
from vqe.vectors import pack

SAVED_AT_ONCE = 16


class Shots(Step):
    name = "shots"

    @property
    def version(self) -> str:
        return f"1/{first_pass.VERSION}/{self._model.id}"

    def work(self, job: Job) -> Iterator[Found]:
        from ingest import shots

        encoder = self._model.image_encoder()
        with ThreadPoolExecutor(encoder.streams) as threads:
            # Each batch is encoded while the next is decoded.
            batches = chunks(shots.key_frames(job.path, job.resume_seconds), encoder.batch_size)
            started = (([span for span, _ in b], threads.submit(encoder.encode, [p for _, p in b])) for b in batches)
            for some in chunks(started, max(SAVED_AT_ONCE // encoder.batch_size, 1)):
                rows: list[dict[str, Any]] = [
                    asdict(span) | {"model": self._model.id} | self._described(parts)
                    for spans, vectors in some
                    for span, parts in zip(spans, vectors.result(), strict=True)
                ]
                yield Found(rows, rows[-1]["end"])

    def save(self, connection: Connection, content_hash: str, things: Sequence[dict[str, Any]]) -> None:
        connection.execute(insert(key_frames), [row | {"hash": content_hash} for row in things])
        add_concepts(connection, content_hash, [row["scores"] for row in things])

    @staticmethod
    def drop(connection: Connection, hashes: list[str]) -> None:
        connection.execute(delete(key_frames).where(key_frames.c.hash.in_(hashes)))

    @cached_property
    def _tagger(self) -> Tagger:
        return Tagger(self._model.bank())

    def _described(self, parts: np.ndarray) -> dict[str, Any]:
        tags = self._tagger.tag(parts)
        return {**pack(parts), "background": tags.background, "scores": tags.concepts}
