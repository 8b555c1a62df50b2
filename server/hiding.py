"""Keeps hidden items from paired devices, which may be anyone's in the household. To them, one does not exist."""

from collections.abc import Sequence

from flask import g, request
from werkzeug.exceptions import Forbidden

from memexqa.errors import NotFound
from server.context import library


def require_sight() -> None:
    if not g.device.sees_hidden:
        raise Forbidden("A paired device cannot see hidden items. Open the link that 'memexqa serve' prints.")


def visible(item_ids: Sequence[str]) -> Sequence[str]:
    """The same ids, if the caller may see them all. Hiding an item does not make a device forget its id."""
    if not g.device.sees_hidden and (hidden := library().hidden_among(item_ids)):
        raise NotFound(f"No item has the id {hidden[0]!r}.")
    return item_ids


def check_address() -> None:
    """For every route that names an item or a face in its path."""
    named = request.view_args or {}
    if "item_id" in named:
        visible([named["item_id"]])
    if "face_id" in named and not g.device.sees_hidden:
        visible([library().people.item_of(named["face_id"])])
