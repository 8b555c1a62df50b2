"""Shows indexing in the terminal."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def progress_bar(title: str = "Indexing") -> Iterator[Callable[[int], None]]:
    """Appears once there is something to read, and grows as more is found."""
    from tqdm import tqdm
    from tqdm.contrib.logging import logging_redirect_tqdm

    bars: list[tqdm] = []

    def progress(left: int) -> None:
        if left and not bars:
            bars.append(tqdm(total=left, desc=title, unit=" files", mininterval=0.5, smoothing=0.05))
        for bar in bars:
            bar.total = max(bar.total, bar.n + left)
            bar.update(bar.total - left - bar.n)

    try:
        with logging_redirect_tqdm():
            yield progress
    finally:
        for bar in bars:
            bar.close()
