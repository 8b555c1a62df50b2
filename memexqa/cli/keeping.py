"""Commands that keep the owner's data safe, and theirs."""

import os
import sys
from urllib.parse import quote

import click

from memexqa.cli.common import library_option, library_path, open_library, say, to_json
from memexqa.errors import BadInput, PasswordNeeded


@click.command()
@click.argument("file")
@library_option
def backup(file: str) -> None:
    """Write the catalog and the uploads to one new file. Safe while serving.

    \b
    memexqa backup memexqa-backup.zip
    """
    open_library().backup(file)
    say(f"Wrote {file}. Your photo folders are not in it.", err=True)


@click.command()
@click.argument("file")
@library_option
def restore(file: str) -> None:
    """Replace the library with a backup, after setting the current one aside."""
    from memexqa.library import Library

    if aside := Library.restore(file, library_path()):
        say(f"The library as it was is in {aside}.", err=True)
    say(f"Restored {file}. Items in the library: {open_library().status().items:,}.", err=True)


@click.command()
@click.argument("file", default="-")
@click.option("--json", is_flag=True, expose_value=False, hidden=True)
@library_option
def export(file: str) -> None:
    """Write every item and all that you told MemexQA as JSON Lines, to a new FILE or standard output."""
    lines = (f"{to_json(record)}\n" for record in open_library().export())
    if file == "-":
        sys.stdout.writelines(lines)
        return
    try:
        with open(file, "x", opener=lambda path, flags: os.open(path, flags, 0o600)) as out:
            out.writelines(lines)
    except OSError as error:
        raise BadInput(f"Cannot write {file}: {error.strerror}.") from error


@click.command()
@click.argument("url", required=False)
@click.option("--adopt", is_flag=True, help="Take over the catalog that is in that database, as after losing a folder.")
@library_option
def database(url: str | None, adopt: bool) -> None:
    """Show where the catalog is, or move it to an empty PostgreSQL database, or back to SQLite.

    If the server wants a password and the URL has none, you are asked for it.

    \b
    memexqa database postgresql://maya@localhost/photos
    memexqa database sqlite
    """
    if url is None:
        if adopt:
            raise click.UsageError("--adopt needs the URL of a database.")
        say(open_library().database)
        return
    try:
        former = _move(url, adopt)
    except PasswordNeeded:
        if not sys.stdin.isatty():
            raise
        password = quote(click.prompt("Password", hide_input=True, err=True), safe="")
        former = _move(f"{url}{'&' if '?' in url else '?'}password={password}", adopt)
    library = open_library()
    say(f"The catalog is in {library.database}. Items in the library: {library.status().items:,}.", err=True)
    if former:
        say(f"As it was, it also remains in {former}, which is no longer used and can be deleted.", err=True)


def _move(url: str, adopt: bool) -> str | None:
    from tqdm import tqdm

    from memexqa.library import Library

    with tqdm(desc="Copying", unit=" rows", disable=None, delay=1, leave=False) as bar:

        def show(copied: int, total: int) -> None:
            bar.total = total
            bar.update(copied - bar.n)

        return Library.move_catalog(url, library_path(), adopt=adopt, progress=show)


@click.command()
def download() -> None:
    """Download every model now, so that all of MemexQA works offline. Each is otherwise fetched when first needed."""
    from memexqa.downloads import downloads
    from vqe.models import ModelUnavailable

    missing = 0
    for model in downloads():
        try:
            model.fetch()
            say(f"Ready: the {model.published.role} {model.published.repository}")
        except ModelUnavailable as error:
            say(str(error), err=True)
            missing += 1
    if missing:
        raise click.ClickException(f"Models that are still missing: {missing}.")


COMMANDS = (backup, restore, export, database, download)
