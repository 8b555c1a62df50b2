"""Rebuilds vqe/data's adapter and fusion.json: `python -m memexqa.fitting FOLDER`.

FOLDER holds `photos/` and `captions.json`, with at least three captions a photo. Run it after the concept bank or the
query embedding has been trained again.
"""

import sys
from pathlib import Path

import msgspec
import numpy as np

from ingest.detectors.embedded import embed_photos, embed_texts, photo_names
from ingest.detectors.samples import Collection
from memexqa.fitting.adapter import train_adapter
from memexqa.fitting.runs import Gathered, by_example, examples_for
from memexqa.fitting.study import DESCRIBING, study, trials_from
from memexqa.fitting.weights import choose_reranking, fit_weights
from memexqa.search.fusion import FITTED, Fusion
from vqe.adapter import adapter_path
from vqe.models import Model
from vqe.siglip import Siglip
from vqe.training.captioned import read_captions

HELD_OUT = 400  # the last photos, which the fusion is fitted on before any of its parts has learned from them


def fit_adapter(model: Model, folder: Path, photos: slice) -> None:
    names, captions = photo_names(folder)[photos], read_captions(folder)
    texts = embed_texts(model, [text for name in names for text in captions[name][:DESCRIBING]])
    pictures = Collection.seen_by(model.bank(), embed_photos(model, folder)[photos])
    adapter = train_adapter(pictures, texts, np.arange(len(names)).repeat(DESCRIBING))
    np.savez(adapter_path(model.id), **{name: values.astype(np.float16) for name, values in vars(adapter).items()})


def fit_fusion(model: Model, folder: Path, names: list[str]) -> Fusion:
    written, fusion = read_captions(folder), Fusion({}, {})
    captions = {name: written[name] for name in names}
    trials = trials_from(captions, model.bank().vocabulary)
    with study(model, folder, names, [trial for some in trials.values() for trial in some]) as held:
        with held.core.view() as view:
            bare = {kind: [Gathered.of(view, held, trial) for trial in some] for kind, some in trials.items()}
            shown = zip(trials["concept"], examples_for(trials["concept"]), strict=True)
            alike = [by_example(view, held, *each, with_words=bool(n % 2)) for n, each in enumerate(shown)]
            fusion.reranking["examples"] = choose_reranking(alike)
        held.write_captions(captions)
        with held.core.view() as view:
            for kind in trials:
                captioned = [Gathered.of(view, held, trial) for trial in trials[kind]]
                weights = fusion.weights[kind] = fit_weights(bare[kind] + captioned)
                fusion.reranking[kind] = choose_reranking([each.ranked(view, weights) for each in bare[kind]])
    return fusion


def main(folder: Path) -> None:
    fit_adapter(model := Siglip(), folder, slice(-HELD_OUT))
    fitted = msgspec.json.encode(fit_fusion(model, folder, photo_names(folder)[-HELD_OUT:]))
    FITTED.write_bytes(msgspec.json.format(fitted) + b"\n")
    fit_adapter(model, folder, slice(None))
    print(fitted.decode())


if __name__ == "__main__":
    main(Path(sys.argv[1]))
