"""The REST API and the web app: HTTP in, `Library` calls out."""

from server.app import create_app
from server.listener import serve

__all__ = ["create_app", "serve"]
