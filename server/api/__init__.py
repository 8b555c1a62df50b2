"""The routes, one blueprint for each subject."""

from server.api import (
    access,
    albums,
    browsing,
    devices,
    files,
    folders,
    items,
    lessons,
    overview,
    people,
    questions,
    searching,
    uploads,
)

PREFIX = "/api/v1"
_SUBJECTS = (
    questions,
    searching,
    browsing,
    albums,
    people,
    items,
    files,
    uploads,
    lessons,
    overview,
    access,
    folders,
    devices,
)
BLUEPRINTS = tuple(subject.routes for subject in _SUBJECTS)
