"""Runs the app on waitress."""

import ipaddress
import logging
import signal
import socket
import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import Any

from waitress import create_server, wasyncore

from memexqa.errors import BadInput
from memexqa.library import Library
from server.app import create_app
from server.intake import DRAINED_BYTES, channel_class

THREADS = 8  # a browser's six connections for thumbnails, and room for questions beside them


def serve(library: Library, host: str, port: int, on_ready: Callable[[str], None]) -> None:
    """Serves until Ctrl-C or SIGTERM. Once listening, calls `on_ready` with a link that signs one browser in."""
    with ExitStack() as stack, suppress(KeyboardInterrupt):
        listening = stack.enter_context(_listen(host, port))
        address, port = listening.getsockname()[:2]
        names = [host]
        if not ipaddress.ip_address(address).is_loopback:
            machine = socket.gethostname()
            names += [machine, machine.partition(".")[0] + ".local"]

        connections: dict[int, Any] = {}
        server = create_server(
            create_app(library, names),
            map=connections,
            sockets=[listening],
            threads=THREADS,
            ident="MemexQA",
            max_request_body_size=DRAINED_BYTES,
            asyncore_use_poll=True,  # select() fails once the process has over 1,024 files open
        )
        server.channel_class = channel_class(library)
        stack.callback(wasyncore.close_all, connections)
        stack.callback(server.task_dispatcher.shutdown)
        # A page of thumbnails always queues a few requests, which waitress would warn about.
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        if threading.current_thread() is threading.main_thread():
            for stop in (signal.SIGINT, signal.SIGTERM):  # a shell's background job starts with SIGINT ignored
                stack.callback(signal.signal, stop, signal.signal(stop, signal.default_int_handler))

        # Browsers never send a fragment, so the code reaches no log.
        on_ready(f"http://{_link_host(host, address)}:{port}/#code={library.access.new_code()}")
        server.run()


def _listen(host: str, port: int) -> socket.socket:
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


def _link_host(host: str, address: str) -> str:
    if ipaddress.ip_address(address).is_unspecified:
        host = "::1" if ":" in address else "127.0.0.1"
    return f"[{host}]" if ":" in host else host
