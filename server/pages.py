"""The web app's own files, and the front-end libraries that come in Python packages. None holds library content."""

import mimetypes
from importlib.resources import files

from apiflask import APIBlueprint
from flask import Response, current_app, send_from_directory

from server.api import PREFIX
from server.caching import DAY_SECONDS

pages = APIBlueprint("pages", __name__, enable_openapi=False)

VENDORS = {"leaflet": ("xstatic.pkg.leaflet", "data"), "swagger": ("flask_swagger_ui", "dist")}

# The Windows registry may call scripts text/plain, which browsers refuse to run as modules.
mimetypes.add_type("text/javascript", ".js")
mimetypes.add_type("application/manifest+json", ".webmanifest")


@pages.get("/", defaults={"name": "index.html"})
@pages.get("/sw.js", defaults={"name": "sw.js"})  # a service worker governs only what lies below its own address
@pages.get(f"{PREFIX}/docs", defaults={"name": "api.html"})
def page(name: str) -> Response:
    return current_app.send_static_file(name)


@pages.get(f"/vendor/<any({', '.join(VENDORS)}):vendor>/<path:name>")
def vendored(vendor: str, name: str) -> Response:
    package, folder = VENDORS[vendor]
    return send_from_directory(str(files(package) / folder), name, max_age=DAY_SECONDS)
