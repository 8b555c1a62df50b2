"""Files from phones: whole, or in parts that can be resumed."""

from dataclasses import dataclass
from typing import Annotated, Any, BinaryIO, cast

from flask import Response, jsonify, request
from pydantic import BaseModel, Field

from memexqa.errors import BadInput
from memexqa.replies import Item
from memexqa.replies.phones import Transfer
from server.api.inputs import Body, Text
from server.context import library
from server.limits import PART_BYTES, SELECTION, UPLOAD_BYTES
from server.openapi import BINARY, json_reply
from server.routes import Routes

routes = Routes("uploads")

Checksum = Annotated[str, Field(pattern="^[0-9a-fA-F]{64}$", description="The SHA-256 of a file, in hex.")]


class Checksums(Body):
    checksums: list[Checksum] = Field(max_length=SELECTION)


class NewTransfer(Body):
    name: Text = Field(description="Such as IMG_0042.HEIC.")
    size: int = Field(ge=1, le=UPLOAD_BYTES, strict=True)
    checksum: Checksum


class Part(BaseModel):
    offset: int = Field(ge=0, le=UPLOAD_BYTES, description="The `offset` of the last reply.")


@dataclass(frozen=True)
class Missing:
    missing: list[str]


@dataclass(frozen=True)
class Cancelled:
    id: str


def _raw_body(media_type: str, schema: dict[str, Any]) -> dict[str, Any]:
    """APIFlask would parse a declared body before the view could raise the limit on its size."""
    return {"requestBody": {"required": True, "content": {media_type: {"schema": schema}}}}


@routes.post("/checksums")
@routes.body(Checksums)
@routes.returns("A file whose drive is unplugged counts as missing.")
def missing(body: Checksums) -> Missing:
    """Tell which files the library lacks"""
    return Missing(library().missing(body.checksums))


@routes.post("/uploads")
@routes.doc(
    responses=json_reply(Item, "The new item, already searchable.", 201) | json_reply(Item, "It was already there."),
    extensions=_raw_body(
        "multipart/form-data", {"type": "object", "properties": {"file": BINARY}, "required": ["file"]}
    ),
)
def upload() -> tuple[Response, int]:
    """Add a photo or video"""
    request.max_content_length = UPLOAD_BYTES
    files = request.files.getlist("file")
    if len(files) != 1:
        raise BadInput("Send one photo or video, as the multipart field 'file'.")
    added, new = library().upload(files[0].filename or "", cast(BinaryIO, files[0].stream))
    return jsonify(added), 201 if new else 200


@routes.post("/transfers")
@routes.body(NewTransfer)
@routes.returns("`offset` is where to go on from. With an `item`, there is nothing to send.")
def begin(body: NewTransfer) -> Transfer:
    """Begin an upload in parts, or resume one"""
    return library().begin_transfer(body.name, body.size, body.checksum)


@routes.put("/transfers/<transfer_id>")
@routes.query(Part)
@routes.doc(extensions=_raw_body("application/octet-stream", BINARY))
@routes.returns("The part is on disk. After the last, `item` is searchable.")
def send_part(transfer_id: str, query: Part) -> Transfer:
    """Send the next part"""
    request.max_content_length = PART_BYTES
    return library().continue_transfer(transfer_id, query.offset, cast(BinaryIO, request.stream))


@routes.delete("/transfers/<transfer_id>")
@routes.returns("Its parts are deleted.")
def cancel(transfer_id: str) -> Cancelled:
    """Give up an upload"""
    library().cancel_transfer(transfer_id)
    return Cancelled(transfer_id)
