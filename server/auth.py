"""Who is asking: a device with a bearer token, or the web app with its cookie."""

import hashlib
import os

from flask import g, request
from werkzeug.datastructures import WWWAuthenticate
from werkzeug.exceptions import Forbidden, Unauthorized
from werkzeug.wrappers import Request

from memexqa.library import Library
from memexqa.replies.phones import Device
from server import context

# Every other route needs a token, so a new one is closed until it is named here.
PUBLIC_ENDPOINTS = frozenset(
    {"static", "pages.page", "pages.vendored", "openapi.spec"}
    | {"access.pair", "access.session", "access.sign_in", "access.sign_out", "access.certificate"}
)
OWNERS_ENDPOINTS = ("folders.", "devices.", "copies.", "people.switch", "people.erase")  # by how their names begin


def cookie_name(library: Library) -> str:
    """Browsers share cookies between the ports of a host, so each library needs a name of its own."""
    return "memexqa-" + hashlib.sha256(os.fsencode(library.path.resolve())).hexdigest()[:12]


def bearer_token(request: Request) -> str | None:
    credentials = request.authorization
    return credentials.token if credentials is not None and credentials.type == "bearer" else None


def device_of(library: Library, request: Request) -> Device | None:
    token = bearer_token(request) or request.cookies.get(cookie_name(library))
    return library.access.device(token) if token else None


def require_device() -> None:
    if request.endpoint is None or request.endpoint in PUBLIC_ENDPOINTS:
        return
    if (device := device_of(context.library(), request)) is None:
        raise Unauthorized(
            "Sign in, or send 'Authorization: Bearer TOKEN'. 'memexqa token new NAME' makes a token.",
            www_authenticate=WWWAuthenticate("bearer"),
        )
    g.device = device
    if request.endpoint.startswith(OWNERS_ENDPOINTS) and not device.owner:
        raise Forbidden("Only the owner's browser may do this. Open the link that 'memexqa serve' prints.")
