import json

import numpy as np
from PIL import Image
from skimage import data

from ingest.detectors.samples import Collection
from memexqa.fitting.__main__ import fit_fusion
from memexqa.fitting.adapter import train_adapter
from memexqa.fitting.runs import Gathered
from memexqa.fitting.study import trials_from
from memexqa.fitting.weights import fit_weights
from tests.album import shot
from tests.stand_in import VOCABULARY, Colours
from vqe.adapter import shipped_adapter
from vqe.bank import LOGIT_SCALE
from vqe.siglip import Siglip
from vqe.training.captioned import model_input


def unit(vectors):
    return (vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)).astype(np.float32)


def test_telling_evidence_gets_weight_and_misleading_evidence_none():
    rng, truth = np.random.default_rng(0), np.arange(60) < 6

    def trial():
        odds, named, learned = (sign * truth + rng.normal(size=60) for sign in (1, 2, -1))
        return Gathered(truth, odds, {"named": named, "learned": learned}, {})

    weights = fit_weights([trial() for _ in range(40)])
    assert 1.5 < weights["named"] < 2.5 and weights["learned"] == 0


def test_the_adapter_undoes_the_lead_of_hubs():
    rng = np.random.default_rng(0)
    subjects, hub = unit(rng.normal(size=(600, 32))), rng.normal(size=(600, 1))
    wholes = unit(np.hstack([0.15 * subjects, 0.04 * hub, np.ones((600, 1))]))
    texts = unit(np.hstack([subjects + rng.normal(size=subjects.shape) / 8, np.ones((600, 1)), np.zeros((600, 1))]))
    adapter = train_adapter(Collection(wholes[:400, None], np.zeros((400, 1))), texts[:400], np.arange(400))
    texts, wholes = texts[400:], wholes[400:]
    adapted = [adapter.scores(text, wholes, LOGIT_SCALE * wholes @ text, np.zeros(200)) for text in texts]
    before, after = (np.mean(np.argmax(each, axis=1) == np.arange(200)) for each in (texts @ wholes.T, adapted))
    assert after > before + 0.1


def test_the_shipped_adapter_prefers_the_picture_described():
    model = Siglip()
    wholes = model.image_encoder().encode(
        [model_input(Image.fromarray(load())) for load in (data.chelsea, data.coffee)]
    )
    texts = ("a striped cat looks into the camera", "a cup of coffee with a spoon on a red saucer")
    for own, text in enumerate(map(model.text_encoder().encode, texts)):
        assert shipped_adapter(model.id).scores(text, wholes[:, 0], np.zeros(2), np.zeros(2)).argmax() == own


def test_trials_are_never_made_from_the_caption_that_the_library_is_given():
    captions = {f"{n}.jpg": ["A shiny red apple lies on grass" if n < 6 else "Dusk", "A banana"] for n in range(30)}
    trials = trials_from(captions, VOCABULARY)
    assert {trial.text for trial in trials["concept"]} == {"fruit", "apple"}
    assert {"shiny red apple", "lies on grass"} <= {trial.text for trial in trials["phrase"]}
    assert {len(trial.photos) for trial in trials["concept"] + trials["phrase"]} == {6}
    assert len(trials["description"]) == 6


def test_a_fusion_is_fitted_from_a_captioned_folder(stand_in, tmp_path, monkeypatch):
    for module in ("vqe.cache", "ingest.detectors.embedded"):
        monkeypatch.setattr(f"{module}.cache_folder", lambda: tmp_path / "cache")
    captions = {}
    for n, (colour, thing) in enumerate(
        [("red", "apple"), ("yellow", "banana"), ("blue", "sky"), ("white", "wall")] * 6
    ):
        captions[shot(tmp_path / "photos", colour=colour, name=f"{n}.jpg").name] = [f"One big {colour} {thing}"] * 3
    (tmp_path / "captions.json").write_text(json.dumps(captions))
    fusion = fit_fusion(Colours(), tmp_path, sorted(captions))
    assert fusion.weights.keys() == {"concept", "phrase", "description"}
    assert fusion.weights["concept"]["written"] > 0 and not any(fusion.reranking.values())
