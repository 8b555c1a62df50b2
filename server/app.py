"""The app factory."""

from collections.abc import Iterable

from apiflask import APIFlask

from memexqa.library import Library
from server import auth, caching, errors, guards, hiding, openapi
from server.api import BLUEPRINTS, PREFIX
from server.context import Context
from server.limits import JSON_BYTES
from server.network import HomeNetwork
from server.pages import pages
from server.records import JSONRequest, RecordsAsJSON


def create_app(library: Library, host_names: Iterable[str] = (), network: HomeNetwork | None = None) -> APIFlask:
    """A WSGI app for `library`. It answers to IP addresses, `localhost` and `host_names`."""
    # APIFlask's own documentation page would load its scripts from a CDN.
    app = APIFlask("server", title="MemexQA", version="1", spec_path=f"{PREFIX}/openapi.json", docs_path=None)
    app.config.update(MAX_CONTENT_LENGTH=JSON_BYTES, VALIDATION_ERROR_STATUS_CODE=400)
    names = frozenset(name.lower() for name in ("localhost", *host_names))
    app.extensions["memexqa"] = Context(library, names, network)
    app.json = RecordsAsJSON(app)
    app.request_class = JSONRequest
    app.url_map.merge_slashes = False  # its redirects would be the only replies outside the API's shapes

    app.before_request(guards.check_host)
    app.before_request(auth.require_device)
    app.before_request(guards.check_origin)
    app.before_request(hiding.check_address)
    app.after_request(guards.add_headers)
    app.after_request(caching.add_validator)
    errors.register(app)
    openapi.register(app, auth.cookie_name(library))
    for blueprint in BLUEPRINTS:
        app.register_blueprint(blueprint, url_prefix=PREFIX)
    app.register_blueprint(pages)
    return app
