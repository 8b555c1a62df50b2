"""Finds what is said, heard or printed in items."""

import numpy as np
from sqlalchemy import Connection

from memexqa.indexing.derived.snapshot import Snapshot
from memexqa.search.matches import Matches
from memexqa.search.plan import Content


def match_recorded(connection: Connection, snapshot: Snapshot, node: Content, within: np.ndarray) -> Matches:
    return Matches.certain(within & False)


def recorded_evidence(
    connection: Connection, snapshot: Snapshot, text: str, within: np.ndarray
) -> dict[str, np.ndarray]:
    """By modality, the probability that each item is what plain `text` asks for. Modalities with none are left out."""
    return {}
