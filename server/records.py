"""The library's records as JSON."""

from dataclasses import fields, is_dataclass
from datetime import date
from typing import Any

from flask import Request
from flask.json.provider import DefaultJSONProvider
from werkzeug.exceptions import BadRequest


def _plain(value: Any) -> Any:
    if isinstance(value, date):
        return value.isoformat()
    if is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in fields(value)}
    raise TypeError(f"{type(value).__name__} has no JSON form")


class RecordsAsJSON(DefaultJSONProvider):
    default = staticmethod(_plain)
    ensure_ascii = True  # a path that is not UTF-8 holds lone surrogates, which only an escape can carry
    sort_keys = False

    def loads(self, s: str | bytes, **kwargs: Any) -> Any:
        try:
            return super().loads(s, **kwargs)
        except RecursionError:
            raise ValueError("nested too deeply") from None


class JSONRequest(Request):
    def on_json_loading_failed(self, e: ValueError | None) -> Any:
        raise BadRequest(f"The body is not valid JSON: {e}.")
