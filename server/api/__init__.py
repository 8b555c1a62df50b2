"""The routes, one blueprint for each subject."""

from server.api import access, items, overview, questions

PREFIX = "/api/v1"
BLUEPRINTS = (questions.blueprint, items.blueprint, overview.blueprint, access.blueprint)
