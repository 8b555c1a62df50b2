"""Describes the API from the code: bodies from the views' input models, replies from the library's dataclasses."""

from typing import Any

from apiflask import APIFlask
from pydantic import TypeAdapter

from server.auth import OWNERS_ENDPOINTS, PUBLIC_ENDPOINTS

Responses = dict[int | str, dict[str, Any]]  # by status; join several with |

BINARY = {"type": "string", "format": "binary"}
_ERROR = {"type": "object", "properties": {"error": {"type": "string"}}, "required": ["error"]}
_schemas: dict[str, Any] = {"Error": _ERROR}


def json_reply(record: type, description: str, status: int = 200) -> Responses:
    """An OpenAPI response that holds the dataclass `record`."""
    schema = TypeAdapter(record).json_schema(mode="serialization", ref_template="#/components/schemas/{model}")
    for name, named in (schema.pop("$defs", {}) | {record.__name__: schema}).items():
        if _schemas.setdefault(name, named) != named:
            raise TypeError(f"Two records of the API are called {name}.")
    return {status: _json_named(record.__name__, description)}


def file_reply(media_type: str, description: str, status: int = 200) -> Responses:
    content = {media_type: {"schema": BINARY}}
    return {status: {"description": description, "content": content}}


def _json_named(name: str, description: str) -> dict[str, Any]:
    schema = {"$ref": f"#/components/schemas/{name}"}
    return {"description": description, "content": {"application/json": {"schema": schema}}}


def register(app: APIFlask, cookie_name: str) -> None:
    app.config.update(
        OPENAPI_VERSION="3.1.0",  # the version whose schemas are JSON Schema, as pydantic writes it
        AUTO_OPERATION_ID=True,
        AUTO_SERVERS=False,
        AUTO_404_RESPONSE=False,
        AUTO_VALIDATION_ERROR_RESPONSE=False,
        SECURITY_SCHEMES={
            "token": {"type": "http", "scheme": "bearer"},
            "cookie": {"type": "apiKey", "in": "cookie", "name": cookie_name},
        },
    )

    @app.spec_processor
    def complete(spec: Any) -> Any:
        spec["components"]["schemas"].update(_schemas)
        for operations in spec["paths"].values():
            for method, operation in operations.items():
                operation["responses"]["default"] = _json_named("Error", "The request failed; `error` says why.")
                endpoint = operation["operationId"].removeprefix(f"{method}_").replace("_", ".", 1)
                if method == "get":
                    operation["responses"]["304"] = {"description": "The ETag in `If-None-Match` still holds."}
                if endpoint.startswith(OWNERS_ENDPOINTS):
                    operation["security"] = [{"cookie": []}]
                    operation["description"] = "For the owner's browser alone; any other device gets 403."
                elif endpoint not in PUBLIC_ENDPOINTS:
                    operation["security"] = [{"token": []}, {"cookie": []}]
        return spec
