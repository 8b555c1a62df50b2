"""Trains the bank's detectors self-paced, on the words that come with pictures and on confident zero-shot hits.

`refine` does so for any library. `python -m ingest.detectors FOLDER` rebuilds the shipped bank and its calibration.
"""

from ingest.detectors.refining import refine

__all__ = ["refine"]
