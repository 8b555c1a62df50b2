"""Ask questions of your own photos and videos: `Library().ask("When did we last go hiking?")`."""

from typing import TYPE_CHECKING, Any

from memexqa.errors import BadInput, MemexQAError, NotFound, Unavailable

if TYPE_CHECKING:
    from memexqa.library import Library

__all__ = ["BadInput", "Library", "MemexQAError", "NotFound", "Unavailable"]


def __getattr__(name: str) -> Any:
    """`Library` is imported on first use, which keeps `memexqa --help` instant."""
    if name != "Library":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from memexqa.library import Library

    return Library
