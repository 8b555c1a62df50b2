"""Trains `vqe.adapter` on captions, each against the pictures that it is most easily confused with."""

from dataclasses import replace

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from ingest.detectors.samples import AT_ONCE, Collection
from vqe.adapter import Adapter, hubness
from vqe.bank import LOGIT_SCALE

AXES, QUERY_AXES = 192, 96
RIVALS = 15
RIDGE, STEPS = 0.5, 8
# Of the whole picture's logit, the best margin, hubness, the mean logit and the background: what the bilinear term
# learns to improve on. The expected captions are left out, as they have seen these very photos.
START = (0.83, 0.17, -0.48, 0.17, -0.12)
EXPECTATION_RIDGE = 1.0
WHITENING = 0.25  # the power of its variance by which each axis is divided; 0.5 would make all equal


def train_adapter(pictures: Collection, texts: np.ndarray, owners: np.ndarray) -> Adapter:
    """`texts` are captions' vectors, and `owners` the number of each one's picture."""
    wholes = pictures.parts[:, 0]
    (text_centre, text_axes, text_scale), (centre, axes, scale) = _principal(texts), _principal(wholes)
    said, shown = (texts - text_centre) @ text_axes, (wholes - centre) @ axes * scale
    own = wholes[owners] - centre
    expectation = np.linalg.solve(own.T @ own + EXPECTATION_RIDGE * np.eye(len(centre)), own.T @ said)
    plain = Adapter(text_centre, text_axes, said[:, :QUERY_AXES], centre, np.zeros_like(axes), expectation)

    # In use, the bank holds no caption of the picture that is scored.
    hubs = hubness(plain.logits(wholes), counted=owners != np.arange(len(wholes))[:, None])
    best = np.concatenate(
        [pictures.margins(texts[at : at + AT_ONCE]).max(axis=2) for at in range(0, len(texts), AT_ONCE)]
    )
    terms = (LOGIT_SCALE * texts @ wholes.T, best, *hubs, pictures.background[:, 0])
    scores = sum(weight * term for weight, term in zip(START, terms, strict=True))
    others = np.where(owners[:, None] == np.arange(len(wholes)), -np.inf, scores)
    contest = np.column_stack([owners, np.argsort(-others)[:, :RIVALS]])
    start, contestants, asked = np.take_along_axis(scores, contest, 1), shown[contest], said * text_scale

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        wished = asked @ flat.reshape(len(text_scale), -1).astype(np.float32)
        log_chances = log_softmax(start + (contestants @ wished[..., None])[..., 0], axis=1)
        errors = (np.exp(log_chances)[:, None] @ contestants)[:, 0] - contestants[:, 0]
        return RIDGE / 2 * flat @ flat - float(log_chances[:, 0].sum()), (asked.T @ errors).ravel() + RIDGE * flat

    found = minimize(
        loss, np.zeros(len(text_scale) * len(scale)), jac=True, method="L-BFGS-B", options={"maxiter": STEPS}
    )
    bilinear = found.x.reshape(len(text_scale), -1)
    return replace(plain, picture_axes=(axes * scale) @ bilinear.T * text_scale)


def _principal(vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The mean, the leading axes, and a scale for each that leaves the vectors a mean squared length of 1."""
    variances, axes = np.linalg.eigh(np.cov(vectors.T))
    variances, axes = np.maximum(variances[::-1][:AXES], 1e-9), axes[:, ::-1][:, :AXES]
    scale = variances**-WHITENING / np.sqrt((variances ** (1 - 2 * WHITENING)).sum())
    return vectors.mean(axis=0), axes.astype(np.float32), scale.astype(np.float32)
