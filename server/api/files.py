"""Items' pictures, videos and files, always by id."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from enum import IntEnum
from typing import Literal

from flask import Response, request, send_file, url_for
from pydantic import BaseModel, Field

from memexqa.errors import Unavailable
from server.api.inputs import Body, Ids
from server.caching import PICTURE_SECONDS, kept_for
from server.context import context, library
from server.hiding import visible
from server.openapi import file_reply
from server.routes import Routes

routes = Routes("files")

UNFIT_FOR_HEADER = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


class Side(IntEnum):
    SMALL, THUMBNAIL, LARGE, PREVIEW = 200, 400, 800, 1600


class Sized(BaseModel):
    size: Side = Field(Side.THUMBNAIL, description="The longer side, in pixels. Past 400 the original must be there.")


class Playing(BaseModel):
    start: float = Field(0, ge=0, le=10**6, description="Seconds into the video. It is time 0 of the stream.")
    format: Literal["mp4", "webm"] = Field("mp4", description="H.264 and AAC, or VP8 and Opus.")


class Selection(Body):
    items: Ids = Field(min_length=1)


@dataclass(frozen=True)
class Download:
    url: str
    files: int
    bytes: int


@routes.get("/items/<item_id>/thumbnail")
@routes.query(Sized)
@routes.doc(responses=file_reply("image/jpeg", "Upright, in sRGB."))
def thumbnail(item_id: str, query: Sized) -> Response:
    """Get a picture of an item"""
    return _picture(item_id, query.size)


@routes.get("/items/<item_id>/preview")
@routes.doc(responses=file_reply("image/jpeg", "The thumbnail of 1,600 pixels."))
def preview(item_id: str) -> Response:
    """Get a large picture that any browser can show"""
    return _picture(item_id, Side.PREVIEW)


def _picture(item_id: str, side: Side) -> Response:
    """The tag follows from the file's checksum, so a picture that the client has is not decoded again."""
    tag = f"{library().checksum(item_id)[:32]}-{side}"
    if request.if_none_match.contains_weak(tag):
        response = Response(status=304)
    else:
        response = Response(library().thumbnail(item_id, int(side)), mimetype="image/jpeg")
    response.set_etag(tag)
    return kept_for(PICTURE_SECONDS, response)


@routes.get("/items/<item_id>/original")
@routes.doc(responses=file_reply("*/*", "The file.") | file_reply("*/*", "The range asked for.", 206))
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


@routes.get("/items/<item_id>/video")
@routes.query(Playing)
@routes.doc(responses=file_reply("video/*", "At most 1,280 pixels wide or high. To seek, ask again."))
def video(item_id: str, query: Playing) -> Response:
    """Play a video in a form that any browser knows"""
    blocks = library().video(item_id, query.start, query.format)
    first = next(blocks)  # so that a video which cannot be played is still an error

    def stream() -> Iterator[bytes]:
        yield first
        yield from blocks

    response = Response(stream(), mimetype=f"video/{query.format}", headers={"Accept-Ranges": "none"})
    response.call_on_close(blocks.close)
    return response


@routes.post("/downloads")
@routes.body(Selection)
@routes.returns("Where to get the ZIP within ten minutes. That needs the token too.", 201)
def prepare_download(body: Selection) -> Download:
    """Select items to download together"""
    archive = library().archive(visible(body.items))
    url = url_for("files.download", download_id=context().selections.keep(body.items))
    return Download(url, archive.files, archive.bytes)


@routes.get("/downloads/<download_id>")
@routes.doc(responses=file_reply("application/zip", "One file of each type that an item has."))
def download(download_id: str) -> Response:
    """Download a selection"""
    archive = library().archive(visible(context().selections.find(download_id)))
    disposition = f'attachment; filename="MemexQA {date.today()}.zip"'
    headers = {"Content-Length": str(archive.bytes), "Content-Disposition": disposition}
    return Response(archive, mimetype="application/zip", headers=headers)
