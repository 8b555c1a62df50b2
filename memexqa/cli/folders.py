"""Commands that bring folders into a library, and take them out."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

import click

from memexqa.cli.common import json_option, library_option, open_library, say, to_json
from memexqa.errors import MemexQAError

if TYPE_CHECKING:
    from memexqa.library import Library

SKIPPED_PRINTED = 10


@click.command()
@click.argument("folders", nargs=-1, metavar="[FOLDER]...")
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", type=click.IntRange(0, 65535), default=8421, show_default=True, help="0 takes a free one.")
@click.option("--no-browser", is_flag=True, help="Only print the sign-in link.")
@click.option("--sample", is_flag=True, help="Serve a small sample library, apart from your own.")
@library_option
def serve(folders: tuple[str, ...], host: str, port: int, no_browser: bool, sample: bool) -> None:
    """Serve the chat page and the API, while indexing and watching the folders.

    \b
    memexqa serve ~/Pictures
    """
    import server

    path = None
    if sample:
        from memexqa.sample import make_sample

        if folders:
            raise click.UsageError("--sample takes no folders.")
        path, photos = make_sample()
        folders = (str(photos),)
        say("This is a sample library with made-up dates and places. For your own: memexqa serve FOLDER", err=True)
    library = open_library(path)
    library.add(*folders, wait=False)

    def ready(link: str) -> None:
        say(f"Open {link}")
        if not no_browser:
            threading.Thread(target=click.launch, args=(link,), daemon=True).start()
        threading.Thread(target=_report, args=(library,), daemon=True).start()

    with library.watching():
        server.serve(library, host, port, ready)


@click.command()
@click.argument("folders", nargs=-1, required=True, metavar="FOLDER...")
@click.option("--quick", is_flag=True, help="Stop as soon as everything is searchable.")
@json_option
@library_option
def add(folders: tuple[str, ...], quick: bool, as_json: bool) -> None:
    """Index folders, newest files first, and return when done. Unchanged files are skipped.

    \b
    memexqa add ~/Pictures /media/backup/Takeout
    """
    library = open_library()
    with _progress_bar() as progress:
        library.add(*folders, quick=quick, progress=progress)
    found = library.status()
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
    for folder in found.folders:
        say(f"Folder: {folder.path}{'' if folder.online else ' (offline)'}")
    for skipped in found.skipped:
        say(f"Skipped {skipped.path}: {skipped.reason}")
    return None


@contextmanager
def _progress_bar() -> Iterator[Callable[[int], None]]:
    """Appears once there is something to read, and grows as more is found."""
    from tqdm import tqdm
    from tqdm.contrib.logging import logging_redirect_tqdm

    bars: list[tqdm] = []

    def progress(left: int) -> None:
        if left and not bars:
            bars.append(tqdm(total=left, desc="Indexing", unit=" files", mininterval=0.5, smoothing=0.05))
        for bar in bars:
            bar.total = max(bar.total, bar.n + left)
            bar.update(bar.total - left - bar.n)

    try:
        with logging_redirect_tqdm():
            yield progress
    finally:
        for bar in bars:
            bar.close()


def _report(library: "Library") -> None:
    """Shows the first round of indexing in the terminal."""
    with suppress(MemexQAError), _progress_bar() as progress:
        library.warm_up()
        while (found := library.status()).indexing and not found.problem:
            progress(found.pending)
            time.sleep(1)
        progress(found.pending)
