"""Trading one-time codes for tokens: a device keeps its own, a browser gets it as a cookie."""

from dataclasses import dataclass
from datetime import timedelta

from apiflask import APIBlueprint
from flask import Response, jsonify, request
from pydantic import Field

from server.api.inputs import Body
from server.auth import cookie_name, device_name
from server.context import context, library
from server.openapi import json_reply

blueprint = APIBlueprint("access", __name__)

COOKIE_LIFETIME = timedelta(days=400)  # the longest that browsers keep one


class Pairing(Body):
    code: str = Field(max_length=100, description="From the sign-in link, or from `memexqa token code`.")
    name: str = Field(min_length=1, max_length=100, description="What to call this device.")


@dataclass(frozen=True)
class Token:
    token: str


@dataclass(frozen=True)
class Session:
    device: str | None  # None when signed out


def _redeem(pairing: Pairing, *, browser: bool) -> str:
    with context().guesses.attempt():
        return library().access.redeem(pairing.code, pairing.name, browser=browser)


@blueprint.post("/pairings")
@blueprint.input(Pairing, arg_name="body")
@blueprint.doc(responses=json_reply(Token, "The device's token. It is shown only this once.", 201))
def pair(body: Pairing) -> tuple[Response, int]:
    """Trade a one-time code for a token"""
    return jsonify(Token(_redeem(body, browser=False))), 201


@blueprint.get("/session")
@blueprint.doc(responses=json_reply(Session, "`device` is null when the caller is not signed in."))
def session() -> Response:
    """Tell whether the caller is signed in"""
    return jsonify(Session(device_name(library(), request)))


@blueprint.post("/session")
@blueprint.input(Pairing, arg_name="body")
@blueprint.doc(responses=json_reply(Session, "Signed in; the cookie is set.", 201))
def sign_in(body: Pairing) -> tuple[Response, int]:
    """Trade a one-time code for the web app's cookie"""
    token = _redeem(body, browser=True)
    response = jsonify(Session(library().access.device(token)))
    response.set_cookie(
        cookie_name(library()), token, COOKIE_LIFETIME, secure=request.is_secure, httponly=True, samesite="Strict"
    )
    return response, 201


@blueprint.delete("/session")
@blueprint.doc(responses=json_reply(Session, "Signed out."))
def sign_out() -> Response:
    """Revoke the cookie's token"""
    name = cookie_name(library())
    token = request.cookies.get(name)
    if token and library().access.device(token) is not None:
        library().access.revoke_token(token)
    response = jsonify(Session(None))
    response.delete_cookie(name)
    return response
