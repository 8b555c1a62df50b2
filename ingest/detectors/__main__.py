"""Rebuilds the shipped bank and its calibration: `python -m ingest.detectors FOLDER`.

FOLDER holds `photos/` and `captions.json`, and must include the photos of vqe/data/judged.tsv.
"""

import json
import sys
from dataclasses import asdict
from functools import partial
from pathlib import Path

import numpy as np

from ingest.detectors.embedded import embed_photos, embed_texts, photo_names
from ingest.detectors.fitting import DESCRIPTIONS, VAGUE, Judged, fit_descriptions, fit_words
from ingest.detectors.mentions import UNNAMED, mentions
from ingest.detectors.refining import refine
from ingest.detectors.samples import Collection
from ingest.detectors.start import zero_shot
from vqe.bank import SHIPPED, Bank
from vqe.calibration import FITTED
from vqe.siglip import Siglip
from vqe.training.captioned import read_captions
from vqe.vocabulary import read_vocabulary


def main(folder: Path) -> None:
    model, vocabulary, names, written = Siglip(), read_vocabulary(), photo_names(folder), read_captions(folder)
    judged, captions = Judged.read(names, vocabulary), {name: written[name] for name in names}
    parts, detectors = embed_photos(model, folder), zero_shot(vocabulary, partial(embed_texts, model))
    texts = [{"caption": each} for each in captions.values()]
    better = refine(Bank("zero-shot", vocabulary, detectors), parts, texts)
    for concept, row in better.items():
        detectors[concept] = row
    stored = detectors.astype(np.float16)

    bank = Bank("trained", vocabulary, stored.astype(np.float32))
    collection = Collection.seen_by(bank, parts)
    descriptions = embed_texts(model, [each[0] for each in captions.values()][:DESCRIPTIONS])
    named, vague = mentions(vocabulary, texts) != UNNAMED, embed_texts(model, VAGUE.split())
    calibration = fit_descriptions(
        fit_words(bank, collection, judged, named, vague), collection, captions, descriptions
    )
    np.savez(SHIPPED, detectors=stored)
    FITTED.write_text(json.dumps(asdict(calibration)) + "\n")
    print(f"Training changed {len(better)} of {len(detectors)} detectors.")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
