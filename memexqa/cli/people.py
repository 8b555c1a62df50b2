"""Commands for faces and their names."""

from datetime import datetime
from typing import TYPE_CHECKING

import click

from memexqa.cli.common import find_item, json_option, library_option, open_library, say, to_json

if TYPE_CHECKING:
    from memexqa.library import Library
    from memexqa.replies.people import Face, Person


def _name_or_face(text: str) -> int | str:
    return int(text) if text.isdecimal() and len(text) < 20 else text


who_argument = click.argument("who", type=_name_or_face)


@click.group()
def people() -> None:
    """Name the people in your photos. WHO is a name, or the number of any of that person's faces.

    \b
    memexqa people list
    memexqa people name 17 "Tom Becker"
    memexqa people relate "Tom Becker" brother
    """


@people.command("list")
@click.option("--limit", default=200, show_default=True, help="How many to list.")
@click.option("--least", default=2, show_default=True, help="The fewest photos of a group without a name.")
@json_option
@library_option
def list_people(limit: int, least: int, as_json: bool) -> None:
    """List the people with a name, then the groups of faces without one."""
    library = open_library()
    for person in library.people.list(limit, least=least):
        _show(person, as_json)
    if not library.people.enabled():
        say("Faces are off. Turn them on with `memexqa people on`.", err=True)


@people.command()
@click.argument("who", type=_name_or_face, required=False)
@click.option("--in", "item", metavar="ITEM", help="Those of one photo, named by its id or its file, left to right.")
@click.option("--limit", default=200, show_default=True, help="How many to list.")
@json_option
@library_option
def faces(who: int | str | None, item: str | None, limit: int, as_json: bool) -> None:
    """List the faces of WHO, the least typical first, with their numbers."""
    library = open_library()
    if who is not None and item is None:
        found = library.people.faces(who, limit)
    elif item is not None and who is None:
        found = library.people.in_item(find_item(library, item).id)[:limit]
    else:
        raise click.UsageError("Give WHO, or --in ITEM.")
    for face in found:
        say(to_json(face) if as_json else _face_line(library, face))


@people.command()
@who_argument
@click.argument("new", metavar="NAME")
@json_option
@library_option
def name(who: int | str, new: str, as_json: bool) -> None:
    """Name a group of faces, or rename a person. If NAME is taken, the two become one."""
    _show(open_library().people.name(who, new), as_json)


@people.command()
@who_argument
@click.argument("into", type=_name_or_face)
@json_option
@library_option
def merge(who: int | str, into: int | str, as_json: bool) -> None:
    """Say that WHO and INTO are one person. If both have a name, that of INTO stays."""
    _show(open_library().people.merge(who, into), as_json)


@people.command()
@click.argument("chosen", nargs=-1, type=int, required=True, metavar="FACE...")
@click.option("--name", "new", help="Who they are. Without it, they become a group without a name.")
@json_option
@library_option
def split(chosen: tuple[int, ...], new: str | None, as_json: bool) -> None:
    """Correct a face, or take several away from the person that they were taken for.

    \b
    memexqa people split 412 --name Ada
    """
    _show(open_library().people.name_faces(chosen, new), as_json)


@people.command()
@click.argument("spelling", metavar="NAME")
@json_option
@library_option
def restore(spelling: str, as_json: bool) -> None:
    """Undo the renaming or merging of a NAME that the files hold."""
    _show(open_library().people.restore(spelling), as_json)


@people.command()
@who_argument
@click.argument("day", type=click.DateTime(["%Y-%m-%d"]), required=False, metavar="[DATE]")
@click.option("--undo", is_flag=True, help="Withdraw the date.")
@json_option
@library_option
def born(who: int | str, day: datetime | None, undo: bool, as_json: bool) -> None:
    """Give a birth date, like 2019-04-12. No face in an earlier photo gets that name."""
    if bool(day) == undo:
        raise click.UsageError("Give a date, or --undo.")
    _show(open_library().people.set_birth(who, day.date() if day else None), as_json)


@people.command()
@who_argument
@click.argument("relation")
@json_option
@library_option
def relate(who: int | str, relation: str, as_json: bool) -> None:
    """Say who is "me", or your "brother" or "best friend", so that questions can say so."""
    library = open_library()
    if (known := library.people.person(who).name) is None:
        raise click.UsageError("Give these faces a name first.")
    fact = library.remember(known, relation)
    say(to_json(fact) if as_json else fact.text)


@people.command()
@library_option
def on() -> None:
    """Look for faces, as is the default."""
    open_library().people.switch(True)
    say("Faces are on. `memexqa add` and `memexqa serve` look for them.", err=True)


@people.command()
@library_option
def off() -> None:
    """Look for no more faces. Those found so far stay."""
    open_library().people.switch(False)
    say("Faces are off. `memexqa people erase` removes those found so far.", err=True)


@people.command()
@click.confirmation_option(prompt="Erase all faces, and the names that you gave them?")
@library_option
def erase() -> None:
    """Turn faces off and erase them from the library. The names in your files stay."""
    open_library().people.erase()
    say("Faces are erased and off. Backups made before now still hold them.", err=True)


def _show(person: "Person", as_json: bool) -> None:
    born_on = f", born {person.born}" if person.born else ""
    line = f"{person.id or '-':>8}  {person.count:>6,} items  {person.name or '(no name)'}{born_on}"
    say(to_json(person) if as_json else line)


def _face_line(library: "Library", face: "Face") -> str:
    return f"{face.id:>8}  {face.name or '-':<16}  {face.source or '-':<10}  {library.item(face.item).path}"


COMMANDS = (people,)
