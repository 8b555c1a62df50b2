"""Ends TLS in front of waitress, which has none, and passes the bytes on."""

import asyncio
import socket
import ssl
import threading
from collections.abc import Sequence
from contextlib import suppress

BLOCK_BYTES = 1 << 16
HANDSHAKE_SECONDS = 10


class Relay:
    def __init__(self, listening: Sequence[socket.socket], tls: ssl.SSLContext, target: tuple[str, int]) -> None:
        self._target, self._stopping = target, asyncio.Event()
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._run, args=(listening, tls), daemon=True)
        self._thread.start()

    def close(self) -> None:
        """Ends the open connections too."""
        self._loop.call_soon_threadsafe(self._stopping.set)
        self._thread.join()

    def _run(self, listening: Sequence[socket.socket], tls: ssl.SSLContext) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._serve(listening, tls))

    async def _serve(self, listening: Sequence[socket.socket], tls: ssl.SSLContext) -> None:
        servers = [
            await asyncio.start_server(self._pass_on, sock=one, ssl=tls, ssl_handshake_timeout=HANDSHAKE_SECONDS)
            for one in listening
        ]
        await self._stopping.wait()
        for server in servers:
            server.close()

    async def _pass_on(self, from_client: asyncio.StreamReader, to_client: asyncio.StreamWriter) -> None:
        try:
            from_server, to_server = await asyncio.open_connection(*self._target)
            await asyncio.gather(_copy(from_client, to_server), _copy(from_server, to_client))
        except (OSError, asyncio.CancelledError):
            to_client.transport.abort()


async def _copy(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    try:
        with suppress(OSError):
            while block := await reader.read(BLOCK_BYTES):
                writer.write(block)
                await writer.drain()
    finally:
        writer.close()
