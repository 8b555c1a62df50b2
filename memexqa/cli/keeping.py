"""Commands that keep the owner's data safe, and theirs."""

import os
import sys

import click

from memexqa.cli.common import library_option, library_path, open_library, say, to_json
from memexqa.errors import BadInput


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


COMMANDS = (backup, restore, export, download)
