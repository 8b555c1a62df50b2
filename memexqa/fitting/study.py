"""A scratch library of labelled photos, and searches of it whose right answers are known."""

import random
import shutil
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from ingest.detectors.embedded import embed_photos, embed_texts, photo_names
from ingest.detectors.mentions import UNNAMED, mentions
from memexqa.catalog.listing import find_listing
from memexqa.catalog.store import Store
from memexqa.indexing import corrections
from memexqa.library import Library
from memexqa.library.core import Core
from memexqa.search.fusion import QueryKind, is_description
from vqe.bank import Bank
from vqe.models import Model
from vqe.queries.terms import FILLERS
from vqe.training.captioned import read_pixels
from vqe.vocabulary import Vocabulary
from vqe.words import stems, words

FEWEST_PHOTOS, LARGEST_SHARE = 5, 0.25  # that a concept or a phrase is true of
MOST_PHRASES = 150
DESCRIBING = 2  # of each photo's captions

Captions = Mapping[str, Sequence[str]]


@dataclass(frozen=True)
class Trial:
    text: str
    photos: Sequence[str]  # the names of those that it should find


class Replayed:
    """`model`, giving a folder's photos and some texts the vectors that the cache holds for them."""

    batch_size, streams = 16, 1

    def __init__(self, model: Model, folder: Path, names: Sequence[str], texts: Sequence[str]) -> None:
        self.id, self.width, self._model = model.id, model.width, model
        self.parts = dict(zip(photo_names(folder), embed_photos(model, folder), strict=True))
        self._names, self._sketches = names, np.stack([_sketch(read_pixels(folder, name)) for name in names])
        self._texts = _Texts(model, dict(zip(texts, embed_texts(model, texts), strict=True)))

    def image_encoder(self) -> "Replayed":
        return self

    def text_encoder(self) -> "_Texts":
        return self._texts

    def bank(self) -> Bank:
        return self._model.bank()

    def hints(self, parts: np.ndarray) -> frozenset[str]:
        return frozenset()

    def encode(self, pictures: Sequence[np.ndarray]) -> np.ndarray:
        """A photo is known by its look, as indexing decodes it a little differently."""
        nearest = (np.abs(self._sketches - _sketch(pixels)).sum(axis=1).argmin() for pixels in pictures)
        return np.stack([self.parts[self._names[at]] for at in nearest])


@dataclass
class _Texts:
    model: Model
    known: dict[str, np.ndarray]

    def encode(self, text: str) -> np.ndarray:
        if text not in self.known:
            self.known[text] = self.model.text_encoder().encode(text)
        return self.known[text]


def _sketch(pixels: np.ndarray) -> np.ndarray:
    return pixels.reshape(8, len(pixels) // 8, 8, -1, 3).mean(axis=(1, 3)).ravel()


@dataclass
class Study:
    core: Core
    parts: Mapping[str, np.ndarray]  # by the photo's name, as are the next two
    ids: dict[str, int] = field(default_factory=dict)
    uids: dict[str, str] = field(default_factory=dict)

    def write_captions(self, captions: Captions) -> None:
        """Gives every third photo its last caption, which no trial is made from, as the owner's own."""
        with self.core.database.writing() as connection:
            for name in sorted(self.uids)[::3]:
                corrections.correct(connection, self.uids[name], {"description": captions[name][-1]})


@contextmanager
def study(model: Model, folder: Path, names: Sequence[str], trials: Sequence[Trial]) -> Iterator[Study]:
    """Indexes the photos of `folder` that have these names."""
    unnamed = [trial.text for trial in trials if model.bank().vocabulary.find(trial.text) is None]
    replayed = Replayed(model, folder, names, unnamed or ["photo"])
    with TemporaryDirectory() as scratch:
        (photos := Path(scratch, "photos")).mkdir()
        for name in names:
            shutil.copy2(folder / "photos" / name, photos)
        with Library(Path(scratch, "library"), model=replayed) as library:
            library.add(photos, quick=True)
            uids = {Path(file).name: item.id for item in library.items() for file in item.files}
        core = Core(Store(library.path), replayed)
        with closing(core.database), closing(core.originals):
            with core.database.reading() as connection:
                ids = {name: find_listing(connection, uid).item_id for name, uid in uids.items()}
            yield Study(core, replayed.parts, ids, uids)


def trials_from(captions: Captions, vocabulary: Vocabulary) -> dict[QueryKind, list[Trial]]:
    """By the kind of query. Captions leave things out, so a right photo often counts as wrong."""
    known = {name: texts[:-1] for name, texts in captions.items()}
    named = mentions(vocabulary, [{"caption": texts} for texts in known.values()]) != UNNAMED
    concepts = [
        Trial(name, np.array(list(known))[column].tolist())
        for name, column in zip(vocabulary.names, named.T, strict=True)
    ]
    phrases = [Trial(text, sorted(photos)) for text, photos in _phrases(known).items() if vocabulary.find(text) is None]

    def telling(trials: list[Trial]) -> list[Trial]:
        return [trial for trial in trials if FEWEST_PHOTOS <= len(trial.photos) <= LARGEST_SHARE * len(known)]

    random.Random(0).shuffle(phrases)
    described = ((text, name) for name, texts in known.items() for text in texts[:DESCRIBING])
    return {
        "concept": telling(concepts),
        "phrase": telling(phrases)[:MOST_PHRASES],
        "description": [Trial(text, [name]) for text, name in described if is_description(text)],
    }


def _phrases(captions: Captions) -> dict[str, set[str]]:
    """Runs of two or three words that open and close with meaning, and the photos with a caption that has them all."""
    holders: dict[str, set[tuple[str, int]]] = defaultdict(set)
    sayers: dict[str, set[str]] = defaultdict(set)
    for name, texts in captions.items():
        for number, text in enumerate(texts):
            for term in stems(text):
                holders[term].add((name, number))
            said = words(text)
            for run in (said[at : at + length] for length in (2, 3) for at in range(len(said) - length + 1)):
                if not FILLERS & {run[0], run[-1]}:
                    sayers[" ".join(run)].add(name)
    common = (text for text, photos in sayers.items() if len(photos) >= FEWEST_PHOTOS - 2)
    return {text: {name for name, _ in set.intersection(*(holders[term] for term in stems(text)))} for text in common}
