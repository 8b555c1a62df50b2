"""Turns every failure into {"error": message}."""

import traceback

from apiflask import APIFlask, HTTPError
from flask import Response, current_app, jsonify, request
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from memexqa.errors import BadInput, MemexQAError, NotFound
from memexqa.replies.phones import WrongOffset
from server.limits import JSON_BYTES, PART_BYTES, UPLOAD_BYTES

TOO_LARGE = (
    f"The request is too large: the limit is {JSON_BYTES >> 20} MiB, or {UPLOAD_BYTES >> 30} GiB for an upload "
    f"and {PART_BYTES >> 20} MiB for a part of one."
)
STATUSES = ((WrongOffset, 409), (BadInput, 400), (NotFound, 404), (MemexQAError, 503))


def register(app: APIFlask) -> None:
    app.register_error_handler(MemexQAError, _from_library)
    app.register_error_handler(HTTPError, _from_validation)
    app.register_error_handler(HTTPException, _from_http)
    app.register_error_handler(Exception, _from_bug)


def _reply(message: str | None, status: int) -> Response:
    response = jsonify(error=message)
    response.status_code = status
    return response


def _from_library(error: MemexQAError) -> Response:
    return _reply(str(error), next(status for kind, status in STATUSES if isinstance(error, kind)))


def _from_validation(error: HTTPError) -> Response:
    faults = [
        "The body must be a JSON object" if field == "_schema" else f"{field}: {messages[0]}"
        for fields in error.detail.values()
        for field, messages in fields.items()
    ]
    return _reply("; ".join(faults) + ".", error.status_code)


def _from_http(error: HTTPException) -> Response:
    response = _reply(TOO_LARGE if isinstance(error, RequestEntityTooLarge) else error.description, error.code or 500)
    response.headers.extend((name, value) for name, value in error.get_headers() if name != "Content-Type")
    return response


def _from_bug(error: Exception) -> Response:
    return _reply(log_fault(error), 500)


def log_fault(error: Exception) -> str:
    """Returns what to tell the client. The error's message stays out of the log: it may quote a question or a token."""
    frames = "".join(traceback.format_tb(error.__traceback__))
    current_app.logger.error("%s in %s\n%s", type(error).__name__, request.endpoint, frames)
    return "MemexQA ran into a fault of its own. The server's log says where."
