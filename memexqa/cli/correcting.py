"""Commands with which the owner puts things right."""

from datetime import datetime

import click

from memexqa.cli.common import find_item, json_option, library_option, open_library, say, show_item, to_json

FIELDS = {"date": "taken_at", "place": "place", "caption": "description"}
items_argument = click.argument("items", nargs=-1, required=True, metavar="ITEM...")


@click.command()
@items_argument
@click.option("--date", help="When it was taken: 2023-10-06 or 2023-10-06T14:30.")
@click.option("--place", help='A city, or "latitude, longitude".')
@click.option("--caption", help="Its description.")
@click.option("--undo", multiple=True, type=click.Choice(list(FIELDS)), help="Go back to what the files say.")
@json_option
@library_option
def correct(items: tuple[str, ...], undo: tuple[str, ...], as_json: bool, **given: str | None) -> None:
    """Fix the date, place or caption of items, each named by its id or one of its files.

    \b
    memexqa correct scans/*.jpg --date 1987-09-01 --place Leeds
    """
    fields = dict.fromkeys(map(FIELDS.__getitem__, undo)) | {FIELDS[k]: v for k, v in given.items() if v is not None}
    if not fields:
        raise click.UsageError("Give --date, --place, --caption or --undo.")
    _apply(items, as_json, **fields)


@click.command()
@items_argument
@json_option
@library_option
def hide(items: tuple[str, ...], as_json: bool) -> None:
    """Keep items out of every result, count and answer."""
    _apply(items, as_json, hidden=True)


@click.command()
@items_argument
@json_option
@library_option
def unhide(items: tuple[str, ...], as_json: bool) -> None:
    """Bring hidden items back. `memexqa list --hidden` shows them."""
    _apply(items, as_json, hidden=False)


@click.command()
@click.argument("city", required=False)
@click.option("--since", type=click.DateTime(["%Y-%m-%d", "%Y-%m", "%Y"]), metavar="DATE", help="When you moved there.")
@click.option("--undo", is_flag=True, help="Withdraw the home that was set with this --since.")
@json_option
@library_option
def home(city: str | None, since: datetime | None, undo: bool, as_json: bool) -> None:
    """Show where home is, or set it. Trips are the days away from it.

    \b
    memexqa home Leeds
    memexqa home Lisbon --since 2021-09
    """
    if (city and undo) or (since and not (city or undo)):
        raise click.UsageError("Give a city, or --undo.")
    library = open_library()
    homes = library.set_home(city, since.date() if since else None) if city or undo else library.homes()
    for found in homes:
        line = f"{found.city}, {found.country}{f' since {found.since}' if found.since else ''}"
        say(to_json(found) if as_json else line + " (inferred)" * found.inferred)
    if not homes:
        say("No home is known yet. Set one with `memexqa home CITY`.", err=True)


def _apply(names: tuple[str, ...], as_json: bool, **fields: object) -> None:
    """All of them or none."""
    library = open_library()
    ids = list(dict.fromkeys(find_item(library, name).id for name in names))
    library.correct_many(ids, **fields)
    for item_id in ids:
        show_item(library.item(item_id), as_json)


COMMANDS = (correct, hide, unhide, home)
