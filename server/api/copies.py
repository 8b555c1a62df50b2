"""Copies of the whole library, to keep or to take elsewhere. Only the owner may have them."""

import tempfile
from contextlib import ExitStack
from datetime import date
from pathlib import Path

from flask import Response, current_app
from werkzeug.wsgi import FileWrapper

from memexqa.errors import Unavailable
from server.context import library
from server.openapi import file_reply
from server.routes import Routes

routes = Routes("copies")

BLOCK_BYTES = 1 << 20


@routes.get("/backup")
@routes.doc(responses=file_reply("application/zip", "The catalog and the uploads, for `memexqa restore`."))
def backup() -> Response:
    """Download a backup"""
    with ExitStack() as held:
        try:
            # The system's temporary folder may be in memory, and the uploads may be far larger.
            scratch = held.enter_context(tempfile.TemporaryDirectory(prefix=".backup-", dir=library().path))
        except OSError as error:
            raise Unavailable(f"Cannot write in {library().path}: {error.strerror}.") from None
        library().backup(path := Path(scratch, "backup.zip"))
        response = Response(FileWrapper(held.enter_context(path.open("rb")), BLOCK_BYTES), mimetype="application/zip")
        response.content_length = path.stat().st_size
        response.call_on_close(held.pop_all().close)
    return _saved_as("backup", "zip", response)


@routes.get("/export")
@routes.doc(responses=file_reply("application/x-ndjson", "One JSON record a line, as `memexqa export` writes them."))
def export() -> Response:
    """Download every item's record, and all that the owner gave"""
    dumps = current_app.json.dumps
    lines = (f"{dumps(record)}\n" for record in library().export())
    return _saved_as("export", "jsonl", Response(lines, mimetype="application/x-ndjson"))


def _saved_as(kind: str, suffix: str, response: Response) -> Response:
    response.headers.set("Content-Disposition", "attachment", filename=f"memexqa-{kind}-{date.today()}.{suffix}")
    return response
