"""The readers: a model that answers from a passage, and one that answers from a picture. Neither needs torch."""
