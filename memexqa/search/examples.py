"""The vectors of files that the owner points at, which need not be in the library."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import numpy as np
from sqlalchemy import Connection, select

from ingest.media.signatures import SIGNATURE_BYTES, may_be_raw, still_format
from ingest.record import Unreadable
from memexqa.catalog.key_frames import frames_of
from memexqa.catalog.lessons import Example
from memexqa.catalog.listing import find_listing
from memexqa.catalog.schema import embeddings
from memexqa.errors import BadInput
from memexqa.indexing.hashing import hash_file
from memexqa.indexing.originals import Originals
from vqe.models import Model
from vqe.vectors import REGIONS, WHOLE, pack, unpack

MOST_EXAMPLES = 100
MOST_FRAMES = 8  # of each


def read_examples(
    connection: Connection,
    model: Model,
    originals: Originals,
    paths: Sequence[str | os.PathLike[str]] = (),
    item_ids: Sequence[str] = (),
) -> list[Example]:
    """One for each distinct content. Only those that the library does not hold are decoded and embedded."""
    if not 0 < len(paths) + len(item_ids) <= MOST_EXAMPLES:
        raise BadInput(f"Give 1 to {MOST_EXAMPLES} example photos.")
    listed = (find_listing(connection, item_id) for item_id in item_ids)
    named = {listing.hash: listing.files[0] for listing in listed} | {_hash(path): path for path in _absolute(paths)}

    def example(key: str, stored: dict[str, bytes]) -> Example:
        if not stored:
            stored = pack(model.image_encoder().encode([originals.pixels(named[key])])[0])
        return Example(key, named[key], stored[WHOLE], stored[REGIONS])

    vectors: dict[str, dict[str, bytes]] = {key: {} for key in named}
    for row in connection.execute(
        select(embeddings).where(embeddings.c.hash.in_(named), embeddings.c.model == model.id)
    ):
        vectors[row.hash][row.part] = row.vectors
    with ThreadPoolExecutor(4) as threads:
        return list(threads.map(example, vectors, vectors.values()))


def read_frames(
    connection: Connection,
    model: Model,
    originals: Originals,
    paths: Sequence[str | os.PathLike[str]],
    item_ids: Sequence[str],
) -> list[np.ndarray]:
    """[frames, parts, width] for each example. A video has the key frames of its shots beside its poster."""
    frames, files = [], set(_absolute(paths))
    for example in read_examples(connection, model, originals, paths, item_ids):
        shots = [(frame.whole, frame.regions) for frame in frames_of(connection, example.hash, model.id)]
        if not shots and example.path in files:
            packed = (pack(model.image_encoder().encode([pixels])[0]) for pixels in _shots(example.path))
            shots = [(each[WHOLE], each[REGIONS]) for each in packed]
        pictures = [(example.whole, example.regions), *shots]
        frames.append(unpack(*zip(*pictures[:: -(-len(pictures) // MOST_FRAMES)], strict=True)))
    return frames


def _shots(path: str) -> Iterator[np.ndarray]:
    """Key frames from all over a video, without decoding what lies between them. A photo has none."""
    with open(path, "rb") as file:
        if still_format(head := file.read(SIGNATURE_BYTES)) or may_be_raw(head):
            return
    from ingest.media.container import opened
    from ingest.shots import key_frames

    with open(path, "rb") as file, opened(file) as container:
        apart = (container.duration or 0) / 1e6 / (MOST_FRAMES - 1)
    start = 0.0
    with suppress(Unreadable):  # its poster was read, so one that is cut short still serves
        for _ in range(MOST_FRAMES - 1):
            if not (first := next(key_frames(path, start), None)):
                return
            yield first[1]
            start = max(first[0].end, start + apart)


def _absolute(paths: Sequence[str | os.PathLike[str]]) -> list[str]:
    return [os.path.abspath(os.path.expanduser(path)) for path in paths]


def _hash(path: str) -> str:
    if not os.path.isfile(path):
        raise BadInput(f"{path} is not a file.")
    try:
        return hash_file(path)
    except OSError as error:
        raise BadInput(f"{path} cannot be read: {error.strerror}.") from error
