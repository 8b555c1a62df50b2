"""Commands with which the owner teaches MemexQA their own things."""

from typing import TYPE_CHECKING

import click

from memexqa.cli.common import find_item, json_option, library_option, open_library, say, to_json

if TYPE_CHECKING:
    from memexqa.replies import Lesson


@click.command()
@click.argument("name")
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@json_option
@library_option
def teach(name: str, files: tuple[str, ...], as_json: bool) -> None:
    """Learn NAME from a few example photos, replacing a lesson of that name.

    \b
    memexqa teach Rex a.jpg b.jpg c.jpg
    memexqa ask "When did we last take Rex to the beach?"
    """
    _show(open_library().teach(name, files), as_json)


@click.command("not-this")
@click.argument("concept")
@click.argument("items", nargs=-1, required=True, metavar="ITEM...")
@json_option
@library_option
def not_this(concept: str, items: tuple[str, ...], as_json: bool) -> None:
    """Say that results do not show CONCEPT. Photos like them sink too.

    \b
    memexqa not-this dog wolf.jpg
    """
    library = open_library()
    *_, lesson = [library.reject(concept, item.id) for item in [find_item(library, name) for name in items]]
    _show(lesson, as_json)


@click.command()
@json_option
@library_option
def lessons(as_json: bool) -> None:
    """List what you taught and corrected."""
    for lesson in open_library().lessons():
        _show(lesson, as_json)


@click.command()
@click.argument("name")
@library_option
def forget(name: str) -> None:
    """Forget the lesson NAME, with its examples and corrections."""
    open_library().forget(name)


def _show(lesson: "Lesson", as_json: bool) -> None:
    counts = f"examples: {len(lesson.examples)}, not this: {len(lesson.rejected)}"
    say(to_json(lesson) if as_json else f"{lesson.name} ({counts})")


COMMANDS = (teach, not_this, lessons, forget)
