"""Encoders and the concept vocabulary: words and pixels in, vectors and scores out."""
