"""Letting devices in and shutting them out. Only the owner may."""

from dataclasses import dataclass
from datetime import UTC, datetime

import segno
from flask import request
from pydantic import StrictBool

from memexqa.errors import BadInput
from memexqa.replies.phones import CODE_LIFETIME, Device
from server.api.inputs import Body
from server.context import context, library
from server.network import is_loopback
from server.routes import Routes

routes = Routes("devices")


class Sharing(Body):
    shared: StrictBool


@dataclass(frozen=True)
class Devices:
    devices: list[Device]


@dataclass(frozen=True)
class Invitation:
    code: str
    expires_at: str
    link: str
    qr: str  # the link as a picture, in a data: URL
    reachable: bool  # whether another device can open the link


@dataclass(frozen=True)
class Network:
    shared: bool
    url: str | None
    fingerprint: str | None  # the SHA-256 of /certificate in DER


@routes.get("/devices")
@routes.returns("The devices and browsers that are signed in, oldest first.")
def devices() -> Devices:
    """List the devices"""
    return Devices(library().access.devices())


@routes.delete("/devices/<device_id>")
@routes.returns("The devices that remain.")
def revoke(device_id: str) -> Devices:
    """Revoke a device's token"""
    library().access.revoke(device_id)
    return Devices(library().access.devices())


@routes.post("/codes")
@routes.returns("A code that pairs one device, which will not be an owner.", 201)
def invite() -> Invitation:
    """Make a one-time code, with its QR code"""
    expires_at, code, home = datetime.now(UTC) + CODE_LIFETIME, library().access.new_code(), _network()
    if home.shared:
        link = f"{home.url}/#code={code}&fingerprint={home.fingerprint}"
    else:
        link = f"{request.origin or request.host_url.rstrip('/')}/#code={code}"
    picture = segno.make_qr(link, error="m").svg_data_uri(scale=6, light="white")
    return Invitation(code, expires_at.isoformat("T", "seconds"), link, picture, home.shared or not is_loopback(link))


@routes.get("/network")
@routes.returns("Whether, and where, the home network is served.")
def network() -> Network:
    """Tell how phones reach the library"""
    return _network()


@routes.put("/network")
@routes.body(Sharing)
@routes.returns("The choice holds for later starts too.")
def share(body: Sharing) -> Network:
    """Serve the home network over TLS, or stop"""
    if (home := context().network) is None:
        raise BadInput("Only `memexqa serve` can share a library on the home network.")
    home.share(body.shared)
    return _network()


def _network() -> Network:
    home = context().network
    if home is None or home.authority is None:
        return Network(False, None, None)
    return Network(True, home.url, home.authority.fingerprint)
