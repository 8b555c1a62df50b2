"""The per-user cache of things that are costly to derive and the same for every library."""

import os
import shutil
from collections.abc import Callable
from pathlib import Path

from platformdirs import user_cache_path


def cache_folder() -> Path:
    return Path(os.environ.get("MEMEXQA_CACHE") or user_cache_path("memexqa", appauthor=False))


def built_once(name: str, build: Callable[[Path], object]) -> Path:
    """The cache's folder `name`. If it is missing, `build` fills it first; no process ever sees it half made."""
    folder = cache_folder() / name
    if folder.is_dir():
        return folder
    from filelock import FileLock

    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"):
        if not folder.is_dir():
            unfinished = Path(f"{folder}.unfinished")
            shutil.rmtree(unfinished, ignore_errors=True)
            unfinished.mkdir()
            build(unfinished)
            unfinished.rename(folder)
    return folder
