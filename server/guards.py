"""Keeps other web sites that are open in the owner's browser away from the library."""

import ipaddress
from urllib.parse import urlsplit

from flask import Response, request
from werkzeug.exceptions import BadRequest, Forbidden

from server.auth import bearer_token, cookie_name
from server.context import context, library
from server.network import local_name

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; img-src 'self' data: blob:; "
        "media-src 'self'; connect-src 'self'; manifest-src 'self'; worker-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    # SameSite ignores ports: without this, a page on another local port could embed the pictures.
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def check_host() -> None:
    """DNS rebinding needs a name that the attacker controls, so any address passes, but only known names."""
    try:
        name = urlsplit(f"//{request.host}").hostname or ""
        if name not in context().host_names and not _is_shared_as(name):
            ipaddress.ip_address(name)
    except ValueError:
        raise BadRequest(
            "This server does not answer to that host name. Use its IP address, or start it with '--host NAME'."
        ) from None


def _is_shared_as(name: str) -> bool:
    network = context().network
    return network is not None and network.url is not None and name == local_name()


def check_origin() -> None:
    """Browsers name the page behind every write; a write that relies on the cookie must come from ours."""
    if request.method in ("GET", "HEAD", "OPTIONS"):
        return
    if request.origin is None:
        allowed = bearer_token(request) is not None or cookie_name(library()) not in request.cookies
    else:
        allowed = request.origin in (f"http://{request.host}", f"https://{request.host}")
    if not allowed:
        raise Forbidden("This request did not come from MemexQA's own page.")


def add_headers(response: Response) -> Response:
    response.headers.update(HEADERS)
    return response
