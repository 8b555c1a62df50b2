"""The routes, one blueprint for each subject."""

from server.api import access, items, lessons, overview, questions

PREFIX = "/api/v1"
BLUEPRINTS = (questions.blueprint, items.blueprint, lessons.blueprint, overview.blueprint, access.blueprint)
