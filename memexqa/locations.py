"""Where libraries lie unless the owner says otherwise."""

import os
from pathlib import Path

from platformdirs import user_data_path

SAMPLE_MARK = ".sample"


def default_library() -> Path:
    return Path(os.environ.get("MEMEXQA_LIBRARY") or user_data_path("memexqa", appauthor=False))


def sample_library() -> Path:
    return user_data_path("memexqa-sample", appauthor=False)
