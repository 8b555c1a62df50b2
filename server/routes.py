"""A blueprint whose views return the library's records."""

from collections.abc import Callable
from functools import wraps
from typing import Any, get_type_hints

from apiflask import APIBlueprint
from flask import Response, jsonify

from server.openapi import json_reply

View = Callable[..., Any]


class Routes(APIBlueprint):
    def __init__(self, name: str) -> None:
        super().__init__(name, __name__)

    def returns(self, description: str, status: int = 200) -> Callable[[View], View]:
        """Sends what the view returns as JSON. The OpenAPI document takes its shape from the view's annotation."""

        def decorate(view: View) -> View:
            @wraps(view)
            def respond(**arguments: Any) -> tuple[Response, int]:
                return jsonify(view(**arguments)), status

            return self.doc(responses=json_reply(get_type_hints(view)["return"], description, status))(respond)

        return decorate

    def body(self, model: type) -> Callable[[View], View]:
        return self.input(model, arg_name="body")

    def query(self, model: type) -> Callable[[View], View]:
        return self.input(model, location="query", arg_name="query")
