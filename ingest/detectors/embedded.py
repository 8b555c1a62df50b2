"""Embeddings of training and test data, kept in the cache because they take minutes to compute."""

import hashlib
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

import numpy as np
from tqdm import tqdm

from vqe.cache import built_once, cache_folder
from vqe.models import Model
from vqe.training.captioned import read_pixels
from vqe.vectors import REGIONS, WHOLE, pack, unpack


def photo_names(folder: Path) -> list[str]:
    return sorted(path.name for path in (folder / "photos").iterdir())


def embed_photos(model: Model, folder: Path) -> np.ndarray:
    """[pictures, parts, width] in the order of `photo_names`, rounded as a library stores them."""
    names = photo_names(folder)

    def build(kept: Path) -> None:
        encoder = model.image_encoder()
        np.save(kept / "parts.npy", [encoder.encode([read_pixels(folder, n)])[0] for n in tqdm(names, unit="photo")])

    listing = repr([(name, (folder / "photos" / name).stat().st_size) for name in names])
    kept = built_once(f"{model.id}-photos-{hashlib.sha256(listing.encode()).hexdigest()[:12]}", build)
    packed = [pack(parts) for parts in np.load(kept / "parts.npy")]
    return unpack([each[WHOLE] for each in packed], [each[REGIONS] for each in packed])


def embed_texts(model: Model, texts: Sequence[str]) -> np.ndarray:
    """[texts, width]"""
    cache_folder().mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(cache_folder() / f"{model.id}-texts.sqlite")) as store, store:
        store.execute("CREATE TABLE IF NOT EXISTS vectors (text TEXT PRIMARY KEY, vector BLOB)")
        known = dict(store.execute("SELECT text, vector FROM vectors"))
        for text in tqdm(missing := set(texts) - known.keys(), unit="text", disable=not missing):
            known[text] = model.text_encoder().encode(text).astype(np.float32).tobytes()
            store.execute("INSERT INTO vectors VALUES (?, ?)", (text, known[text]))
    return np.stack([np.frombuffer(known[text], np.float32) for text in texts])
