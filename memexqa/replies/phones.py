"""What signing in and sending files return."""

from dataclasses import dataclass
from datetime import timedelta

from memexqa.errors import BadInput
from memexqa.replies import Item

CODE_LIFETIME = timedelta(minutes=10)


@dataclass(frozen=True)
class Device:
    id: str
    name: str
    created_at: str
    owner: bool  # whether it may manage folders and devices
    sees_hidden: bool  # the owner's browser and scripts do; what was paired by a code does not


@dataclass(frozen=True)
class Transfer:
    """A file that is sent in parts."""

    id: str  # its SHA-256
    size: int
    offset: int  # this many bytes are safely on disk
    item: Item | None  # once all are


class WrongOffset(BadInput):
    """A part that does not start where the stored bytes end."""
