"""Commands that bring folders into a library, and take them out."""

import click

from memexqa.cli.common import json_option, library_option, open_library, say, show_item, to_json
from memexqa.cli.progress import progress_bar

SKIPPED_PRINTED = 10
STEP_NAMES = {"shots": "Video shots", "faces": "Faces", "print": "Printed text", "soundtrack": "Speech and sounds"}


@click.command()
@click.argument("folders", nargs=-1, required=True, metavar="FOLDER...")
@click.option("--quick", is_flag=True, help="Leave faces, printed text, speech and sounds for later.")
@click.option("--scheduler", metavar="ADDRESS", help="Let the workers of this Dask scheduler read the files.")
@json_option
@library_option
def add(folders: tuple[str, ...], quick: bool, scheduler: str | None, as_json: bool) -> None:
    """Index folders, newest files first, and return when done. Unchanged files are skipped.

    \b
    memexqa add ~/Pictures /media/backup/Takeout
    """
    library = open_library()
    with progress_bar() as first, progress_bar("Looking closer") as second:
        library.add(
            *folders,
            quick=quick,
            scheduler=scheduler,
            progress=first,
            second_progress=lambda steps: second(sum(s.waiting for s in steps)),
        )
    found = library.status()
    for step in found.second_pass:
        if step.problem:
            say(f"{STEP_NAMES[step.step]} must wait: {step.problem}", err=True)
    for skipped in found.skipped[:SKIPPED_PRINTED]:
        say(f"Skipped {skipped.path}: {skipped.reason}", err=True)
    for folder in found.folders:
        if not folder.online:
            say(f"{folder.path} is missing or empty. Its items are kept until you remove it.", err=True)
    more = f", {len(found.skipped):,} skipped (see `memexqa status`)" if found.skipped else ""
    say(f"Items in the library: {found.items:,}{more}.", err=True)
    if as_json:
        say(to_json(found))


@click.command()
@click.argument("folder")
@library_option
def remove(folder: str) -> None:
    """Forget a folder. No file in it is touched."""
    library = open_library()
    library.remove(folder)
    say(f"Forgot {folder}. Items in the library: {library.status().items:,}.", err=True)


@click.command()
@json_option
@library_option
def status(as_json: bool) -> None:
    """Show the folders, what is still unread, and what was skipped and why."""
    library = open_library()
    found = library.status()
    if as_json:
        return say(to_json(found))
    say(f"Library: {library.path}")
    say(f"Items: {found.items:,}")
    if found.pending:
        say(f"Unread: {found.pending:,}{'' if found.indexing else ' (`memexqa add` or `memexqa serve` carries on)'}")
    if found.problem:
        say(f"Indexing stopped: {found.problem}")
    for step in found.second_pass:
        failed = f", {step.failed:,} unreadable" if step.failed else ""
        problem = f" {step.problem}" if step.problem else ""
        say(f"{STEP_NAMES[step.step]}: {step.done:,} done, {step.waiting:,} waiting{failed}.{problem}")
    for folder in found.folders:
        say(f"Folder: {folder.path}{'' if folder.online else ' (offline)'}")
    for skipped in found.skipped:
        say(f"Skipped {skipped.path}: {skipped.reason}")
    return None


@click.command("list")
@click.option("--hidden", is_flag=True, help="List the hidden items instead.")
@json_option
@library_option
def list_items(hidden: bool, as_json: bool) -> None:
    """List every item, newest first."""
    library = open_library()
    for item in library.hidden() if hidden else library.items():
        show_item(item, as_json)


COMMANDS = (add, remove, status, list_items)
