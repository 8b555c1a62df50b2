"""Runs the app on waitress."""

import ipaddress
import logging
import signal
import socket
import sys
import threading
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from typing import Any

from waitress import create_server, wasyncore

from memexqa.errors import BadInput
from memexqa.library import Library
from server.app import create_app
from server.intake import DRAINED_BYTES, channel_class
from server.network import HomeNetwork, listen, local_name

THREADS = 24  # most of them wait: on a video's viewer, a download, or an upload's first pass
CONNECTIONS = 200  # a browser opens six
SWITCH_SECONDS = 0.0005  # a thread waits this long for the GIL after each SQL row or socket call; Python's is 0.005


def serve(
    library: Library,
    host: str,
    port: int,
    on_ready: Callable[[str], None],
    share: bool | None = None,
    notify: Callable[[str], None] = logging.warning,
) -> None:
    """Serves until Ctrl-C or SIGTERM. Once listening, calls `on_ready` with a link that signs the owner's browser in.

    `share` also serves the home network over TLS, on the next port. None leaves that as it last was.
    """
    with ExitStack() as stack, suppress(KeyboardInterrupt):
        listening = stack.enter_context(listen(host, port))
        next_port = port and port + 1
        address, port = listening.getsockname()[:2]
        names = [host]
        if not ipaddress.ip_address(address).is_loopback:
            names += [socket.gethostname(), local_name()]
            notify("Others on this network can read what --host sends, tokens included. --share encrypts it.")
        own = _own_address(host, address)
        network = stack.enter_context(closing(HomeNetwork(library.path, (own, port), next_port)))
        try:
            network.share(network.was_shared if share is None else share)
        except BadInput as error:
            if share:
                raise
            notify(f"The library is not shared this time. {error}")
        if network.url:
            notify(f"Shared on the home network at {network.url}")

        connections: dict[int, Any] = {}
        server = create_server(
            create_app(library, names, network),
            map=connections,
            sockets=[listening],
            threads=THREADS,
            connection_limit=CONNECTIONS,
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

        stack.callback(sys.setswitchinterval, sys.getswitchinterval())
        sys.setswitchinterval(SWITCH_SECONDS)

        # Browsers never send a fragment, so the code reaches no log.
        on_ready(f"http://{f'[{own}]' if ':' in own else own}:{port}/#code={library.access.new_code(owner=True)}")
        server.run()


def _own_address(host: str, address: str) -> str:
    if ipaddress.ip_address(address).is_unspecified:
        return "::1" if ":" in address else "127.0.0.1"
    return host
