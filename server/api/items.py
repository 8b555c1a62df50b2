"""Items, their pictures and their files, always by id."""

import re
from dataclasses import dataclass
from typing import Any, BinaryIO, cast

from apiflask import APIBlueprint
from flask import Response, jsonify, request, send_file
from pydantic import Field, StrictBool

from memexqa.errors import BadInput, Unavailable
from memexqa.replies import Item
from server.api.inputs import Body, Text
from server.context import library
from server.limits import UPLOAD_BYTES
from server.openapi import file_reply, json_reply

blueprint = APIBlueprint("items", __name__)

PICTURE_CACHE_SECONDS = 300  # short, since an edited file keeps its item and so its address
UNFIT_FOR_HEADER = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
UPLOAD_FORM: dict[str, Any] = {
    "type": "object",
    "properties": {"file": {"type": "string", "format": "binary"}},
    "required": ["file"],
}


class Correction(Body):
    """A field left out stays as it is; null withdraws that correction."""

    taken_at: Text | None = Field(None, description="ISO 8601.")
    place: Text | None = Field(None, description="A city's name, or 'latitude, longitude'.")
    description: Text | None = None
    hidden: StrictBool | None = None


@dataclass(frozen=True)
class Items:
    items: list[Item]


@blueprint.get("/items/<item_id>")
@blueprint.doc(responses=json_reply(Item, "The item."))
def item(item_id: str) -> Response:
    """Describe an item"""
    return jsonify(library().item(item_id))


@blueprint.patch("/items/<item_id>")
@blueprint.input(Correction, arg_name="body")
@blueprint.doc(responses=json_reply(Item, "The item as corrected."))
def correct(item_id: str, body: Correction) -> Response:
    """Correct or hide an item"""
    return jsonify(library().correct(item_id, **body.model_dump(exclude_unset=True)))


@blueprint.get("/hidden")
@blueprint.doc(responses=json_reply(Items, "The hidden items."))
def hidden() -> Response:
    """List hidden items"""
    return jsonify(Items(library().hidden()))


@blueprint.get("/items/<item_id>/thumbnail")
@blueprint.doc(responses=file_reply("image/jpeg", "400 pixels."))
def thumbnail(item_id: str) -> Response:
    """Get a small picture of an item"""
    return _picture(library().thumbnail(item_id))


@blueprint.get("/items/<item_id>/preview")
@blueprint.doc(responses=file_reply("image/jpeg", "1600 pixels."))
def preview(item_id: str) -> Response:
    """Get a large picture that any browser can show"""
    return _picture(library().preview(item_id))


def _picture(jpeg: bytes) -> Response:
    response = Response(jpeg, mimetype="image/jpeg")
    response.cache_control.private = True
    response.cache_control.max_age = PICTURE_CACHE_SECONDS
    response.add_etag()
    response.make_conditional(request)
    return response


@blueprint.get("/items/<item_id>/original")
@blueprint.doc(responses=file_reply("*/*", "The file.") | file_reply("*/*", "The range asked for.", 206))
def original(item_id: str) -> Response:
    """Download an item's main file"""
    path, media_type = library().original(item_id)
    try:
        stat = path.stat()
        response = send_file(
            path,
            media_type,
            as_attachment=True,
            download_name=UNFIT_FOR_HEADER.sub("_", path.name),
            etag=f"{stat.st_mtime_ns}-{stat.st_size}",  # Flask's own encodes the path, which may not be UTF-8
        )
    except OSError as error:
        raise Unavailable(f"Cannot read {path}: {error.strerror}.") from None
    response.cache_control.private = True
    return response


@blueprint.post("/uploads")
@blueprint.doc(
    responses=json_reply(Item, "The new item, already searchable.", 201) | json_reply(Item, "It was already there."),
    # APIFlask would parse a declared form before the view could raise the limit on its size.
    extensions={"requestBody": {"required": True, "content": {"multipart/form-data": {"schema": UPLOAD_FORM}}}},
)
def upload() -> tuple[Response, int]:
    """Add a photo or video"""
    request.max_content_length = UPLOAD_BYTES
    files = request.files.getlist("file")
    if len(files) != 1:
        raise BadInput("Send one photo or video, as the multipart field 'file'.")
    added, new = library().upload(files[0].filename or "", cast(BinaryIO, files[0].stream))
    return jsonify(added), 201 if new else 200
