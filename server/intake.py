"""Decides from a request's headers whether its body is worth keeping.

Waitress stores a whole body before the app sees the request, so with one limit for all, anyone who can reach the port
could fill the disk. Only an upload with a valid token is stored here. Any other large body is counted and dropped,
which lets the app give its usual 401 or 413 to a client that is still listening.
"""

import copy
import json

from waitress.adjustments import Adjustments
from waitress.buffers import OverflowableBuffer
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.task import ErrorTask
from werkzeug.wrappers import Request

from memexqa.library import Library
from server.api import PREFIX
from server.auth import device_of
from server.errors import TOO_LARGE
from server.limits import JSON_BYTES, PART_BYTES, UPLOAD_BYTES

DRAINED_BYTES = 32 * 2**20  # past this, a body that is not kept is not waited for either
LARGE_BODIES = ((f"{PREFIX}/uploads", UPLOAD_BYTES), (f"{PREFIX}/transfers/", PART_BYTES))


class _SmallBody(OverflowableBuffer):
    received = 0

    def append(self, data: bytes) -> None:
        self.received += len(data)
        if self.received <= JSON_BYTES:
            super().append(data)

    def __len__(self) -> int:
        return self.received


class _Refusal(ErrorTask):
    """Gives waitress's own refusals the API's error shape."""

    def execute(self) -> None:
        error = self.request.error
        body = json.dumps({"error": TOO_LARGE if error.code == 413 else error.body}).encode()
        self.status = f"{error.code} {error.reason}"
        self.response_headers.append(("Content-Type", "application/json"))
        self.set_close_on_finish()
        self.content_length = len(body)
        self.write(body)


def channel_class(library: Library) -> type[HTTPChannel]:
    class Parser(HTTPRequestParser):
        adj: Adjustments

        def parse_header(self, header_plus: bytes) -> None:
            super().parse_header(header_plus)
            if self.body_rcv is None:
                return
            if limit := next((most for start, most in LARGE_BODIES if self.path.startswith(start)), None):
                request = Request({f"HTTP_{name}": value for name, value in self.headers.items()})
                if device_of(library, request) is not None:
                    self.adj = copy.copy(self.adj)
                    self.adj.max_request_body_size = limit + 1  # waitress refuses a body as long as its limit
                    return
            self.body_rcv.buf = _SmallBody(2 * JSON_BYTES)  # so it never overflows to disk

        def received(self, data: bytes) -> int:
            consumed = super().received(data)
            if self.error is not None:
                self.expect_continue = False  # or waitress would invite the body that it has just refused
            return consumed

    class Channel(HTTPChannel):
        parser_class = Parser
        error_task_class = _Refusal

    return Channel
