"""Serving the home network, over TLS, when the owner asks."""

import re
import socket
import threading
from contextlib import ExitStack
from ipaddress import IPv4Address, ip_address
from pathlib import Path
from urllib.parse import urlsplit

import psutil

from memexqa.errors import BadInput
from server.authority import HOME_NETWORKS, Authority
from server.relay import Relay


class HomeNetwork:
    """It listens on this computer's private addresses alone, never on one that the internet can reach."""

    def __init__(self, library_path: Path, target: tuple[str, int], port: int) -> None:
        # Not in the catalog, or a backup restored on another computer would be shared there unasked.
        self._folder = library_path / "network"
        self._asked = self._folder / "shared"
        self._target, self._port = target, port
        self._relay: Relay | None = None
        self._lock = threading.Lock()
        self.authority: Authority | None = None  # both while it is shared
        self.url: str | None = None

    @property
    def was_shared(self) -> bool:
        return self._asked.exists()

    def share(self, shared: bool) -> None:
        with self._lock:
            if not shared:
                self.close()
                self._asked.unlink(missing_ok=True)
            elif self._relay is None:
                self._open()
                self._asked.touch()

    def close(self) -> None:
        if self._relay:
            self._relay.close()
        self._relay = self.authority = self.url = None

    def _open(self) -> None:
        if not (addresses := home_addresses()):
            raise BadInput("This computer has no address on a home network. Connect it to one, and try again.")
        self._folder.mkdir(mode=0o700, exist_ok=True)
        authority, port, listening = Authority(self._folder), self._port, []
        tls = authority.server_context(addresses, local_name())
        with ExitStack() as stack:
            for address in addresses:
                listening.append(stack.enter_context(listen(str(address), port)))
                port = listening[0].getsockname()[1]
            stack.pop_all()
        self._relay = Relay(listening, tls, self._target)
        self.url, self.authority = f"https://{addresses[0]}:{port}", authority


def home_addresses() -> list[IPv4Address]:
    working = {name for name, state in psutil.net_if_stats().items() if state.isup}
    own = {
        IPv4Address(entry.address)
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if name in working and entry.family == socket.AF_INET
    }
    return [address for network in HOME_NETWORKS for address in sorted(own) if address in network]


def local_name() -> str:
    """What multicast DNS calls this computer."""
    return re.sub("[^a-z0-9]+", "-", socket.gethostname().partition(".")[0].lower()).strip("-") + ".local"


def is_loopback(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def listen(host: str, port: int) -> socket.socket:
    if not 0 <= port <= 65535:
        raise BadInput(f"There is no port {port}. Choose one from 1 to 65535, or 0 for any free one.")
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
        family, *_, address = min(found, key=lambda entry: entry[0] != socket.AF_INET)
        return socket.create_server(address, family=family)
    except (socket.gaierror, UnicodeError):
        raise BadInput(f"Cannot listen on {host!r}: no address has that name.") from None
    except OSError as error:
        reason = (error.strerror or str(error)).partition(" (")[0].lower()
        raise BadInput(f"Cannot listen on {host} port {port}: {reason}. Choose another --port or --host.") from None
