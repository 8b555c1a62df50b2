"""The routes, one blueprint for each subject."""

from server.api import (
    access,
    albums,
    browsing,
    copies,
    devices,
    files,
    folders,
    items,
    lessons,
    overview,
    people,
    questions,
    search_log,
    searching,
    uploads,
)

PREFIX = "/api/v1"
BLUEPRINTS = (  # in the order of the OpenAPI document
    *(questions.routes, searching.routes, search_log.routes, browsing.routes, albums.routes, people.routes),
    *(items.routes, files.routes, uploads.routes, lessons.routes, overview.routes),
    *(access.routes, folders.routes, devices.routes, copies.routes),
)
