"""The app factory."""

import mimetypes
from collections.abc import Iterable

from apiflask import APIFlask
from flask import Response

from memexqa.library import Library
from server import auth, errors, guards, openapi
from server.api import BLUEPRINTS, PREFIX
from server.context import Context
from server.limits import JSON_BYTES
from server.records import JSONRequest, RecordsAsJSON


def create_app(library: Library, host_names: Iterable[str] = ()) -> APIFlask:
    """A WSGI app for `library`. It answers to IP addresses, `localhost` and `host_names`."""
    # APIFlask's own documentation page would load its scripts from a CDN.
    app = APIFlask("server", title="MemexQA", version="1", spec_path=f"{PREFIX}/openapi.json", docs_path=None)
    app.config.update(MAX_CONTENT_LENGTH=JSON_BYTES, VALIDATION_ERROR_STATUS_CODE=400)
    app.extensions["memexqa"] = Context(library, frozenset(name.lower() for name in ("localhost", *host_names)))
    app.json = RecordsAsJSON(app)
    app.request_class = JSONRequest

    app.before_request(guards.check_host)
    app.before_request(auth.require_device)
    app.before_request(guards.check_origin)
    app.after_request(guards.add_headers)
    errors.register(app)
    openapi.register(app, auth.cookie_name(library))
    for blueprint in BLUEPRINTS:
        app.register_blueprint(blueprint, url_prefix=PREFIX)

    # The Windows registry may call scripts text/plain, which browsers refuse to run as modules.
    mimetypes.add_type("text/javascript", ".js")

    @app.get("/")
    @app.doc(hide=True)
    def page() -> Response:
        return app.send_static_file("index.html")

    return app
