"""Describes the API from the code: bodies from the views' input models, replies from the library's dataclasses."""

from typing import Any

from apiflask import APIFlask
from pydantic import TypeAdapter

from server.auth import PUBLIC_ENDPOINTS

Responses = dict[int | str, dict[str, Any]]  # by status; join several with |

_ERROR = {"type": "object", "properties": {"error": {"type": "string"}}, "required": ["error"]}
_schemas: dict[str, Any] = {"Error": _ERROR}


def json_reply(record: type, description: str, status: int = 200) -> Responses:
    """An OpenAPI response that holds the dataclass `record`."""
    schema = TypeAdapter(record).json_schema(mode="serialization", ref_template="#/components/schemas/{model}")
    _schemas.update(schema.pop("$defs", {}), **{record.__name__: schema})
    return {status: _json_named(record.__name__, description)}


def file_reply(media_type: str, description: str, status: int = 200) -> Responses:
    content = {media_type: {"schema": {"type": "string", "format": "binary"}}}
    return {status: {"description": description, "content": content}, 304: {"description": "Unchanged."}}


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
    public = {endpoint.replace(".", "_") for endpoint in PUBLIC_ENDPOINTS}

    @app.spec_processor
    def complete(spec: Any) -> Any:
        spec["components"]["schemas"].update(_schemas)
        for operations in spec["paths"].values():
            for method, operation in operations.items():
                operation["responses"]["default"] = _json_named("Error", "The request failed; `error` says why.")
                if operation["operationId"].removeprefix(f"{method}_") not in public:
                    operation["security"] = [{"token": []}, {"cookie": []}]
        return spec
