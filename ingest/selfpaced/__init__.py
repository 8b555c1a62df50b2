"""Self-paced learning: a binary classifier learns from its easy samples first, and so is misled less by wrong labels.

`train` wraps a learner that takes sample weights, and `train_by_sampling` one that does not. How losses become
weights is a scheme from `schemes`, which `curricula` can shape with what is known of the samples beforehand.
"""

from ingest.selfpaced.training import WELL, Pace, Trained, train, train_by_sampling

__all__ = ["WELL", "Pace", "Trained", "train", "train_by_sampling"]
