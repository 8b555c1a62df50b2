"""Trading one-time codes for tokens: a device keeps its own, a browser gets it as a cookie."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Self

from flask import Response, after_this_request, request
from pydantic import Field

from memexqa.errors import NotFound
from memexqa.replies.phones import Device
from server.api.inputs import Body
from server.auth import cookie_name, device_of
from server.context import context, library
from server.openapi import file_reply
from server.routes import Routes

routes = Routes("access")

COOKIE_LIFETIME = timedelta(days=400)  # the longest that browsers keep one
CERTIFICATE = "application/x-x509-ca-cert"  # the type that makes a phone offer to install it


class Pairing(Body):
    code: str = Field(max_length=100, description="From the sign-in link, a QR code, or `memexqa token code`.")
    name: str = Field(min_length=1, max_length=100, description="What to call this device.")


@dataclass(frozen=True)
class Token:
    token: str


@dataclass(frozen=True)
class Session:
    device: str | None  # its name; None when signed out
    id: str | None
    owner: bool

    @classmethod
    def of(cls, device: Device | None) -> Self:
        return cls(device.name, device.id, device.owner) if device else cls(None, None, owner=False)


def _redeem(pairing: Pairing, *, browser: bool) -> str:
    with context().guesses.attempt():
        return library().access.redeem(pairing.code, pairing.name, browser=browser)


@routes.post("/pairings")
@routes.body(Pairing)
@routes.returns("The device's token. It is shown only this once.", 201)
def pair(body: Pairing) -> Token:
    """Trade a one-time code for a token"""
    return Token(_redeem(body, browser=False))


@routes.get("/session")
@routes.returns("`device` is null when the caller is not signed in.")
def session() -> Session:
    """Tell whether the caller is signed in"""
    return Session.of(device_of(library(), request))


@routes.post("/session")
@routes.body(Pairing)
@routes.returns("Signed in; the cookie is set.", 201)
def sign_in(body: Pairing) -> Session:
    """Trade a one-time code for the web app's cookie"""
    token = _redeem(body, browser=True)
    secure = request.is_secure or (request.origin or "").startswith("https:")  # TLS may end in front of this server

    @after_this_request
    def set_cookie(response: Response) -> Response:
        response.set_cookie(
            cookie_name(library()), token, COOKIE_LIFETIME, secure=secure, httponly=True, samesite="Strict"
        )
        return response

    return Session.of(library().access.device(token))


@routes.delete("/session")
@routes.returns("Signed out.")
def sign_out() -> Session:
    """Revoke the caller's own token"""
    if device := device_of(library(), request):
        library().access.revoke(device.id)

    @after_this_request
    def delete_cookie(response: Response) -> Response:
        response.delete_cookie(cookie_name(library()))
        return response

    return Session.of(None)


@routes.get("/certificate")
@routes.doc(responses=file_reply(CERTIFICATE, "The authority that signs this library's certificates, in PEM."))
def certificate() -> Response:
    """Get the certificate that a phone installs to trust the home network's address"""
    network = context().network
    if network is None or network.authority is None:
        raise NotFound("This library is not shared on the home network.")
    return Response(network.authority.pem, mimetype=CERTIFICATE)
