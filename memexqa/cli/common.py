"""What the commands share: options, the open library, and printing."""

import json
import re
from datetime import date
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from memexqa.library import Library
    from memexqa.replies import Item


def _remember_library(context: click.Context, _option: click.Parameter, path: str | None) -> None:
    if path is not None:
        context.meta["library"] = path


library_option = click.option(
    "--library",
    metavar="FOLDER",
    expose_value=False,
    callback=_remember_library,
    help="The library's folder. Default: MEMEXQA_LIBRARY, then your data folder.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")


def library_path() -> str | None:
    return click.get_current_context().meta.get("library")


def open_library(path: Any = None) -> "Library":
    from memexqa.library import Library

    return click.get_current_context().with_resource(Library(path or library_path()))


def find_item(library: "Library", name: str) -> "Item":
    """By its id, or by one of its files."""
    return library.item_at(name) if "." in name else library.item(name)


def to_json(record: object) -> str:
    return json.dumps(record, default=lambda value: value.isoformat() if isinstance(value, date) else vars(value))


def say(text: str, err: bool = False) -> None:
    """Prints one line. A file's name or caption cannot send codes to the terminal."""
    click.echo(re.sub("[\x00-\x1f\x7f-\x9f\ud800-\udfff]", "\ufffd", text), err=err)


def item_line(item: "Item") -> str:
    place = item.place and (item.place.city or item.place.country)
    return f"{item.taken_at[:16].replace('T', ' ')}  {place or '-':<16}  {item.path}"


def show_item(item: "Item", as_json: bool) -> None:
    say(to_json(item) if as_json else f"{item.id}  {item_line(item)}")
