"""The command that serves the web app and the API."""

import threading
import time
from contextlib import suppress
from typing import TYPE_CHECKING

import click

from memexqa.cli.common import library_option, open_library, say
from memexqa.cli.progress import progress_bar
from memexqa.errors import MemexQAError

if TYPE_CHECKING:
    from memexqa.library import Library


@click.command()
@click.argument("folders", nargs=-1, metavar="[FOLDER]...")
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", type=click.IntRange(0, 65535), default=8421, show_default=True, help="0 takes a free one.")
@click.option(
    "--share/--no-share",
    default=None,
    help="Also serve the home network, over TLS on the next port. The choice is remembered.",
)
@click.option("--no-browser", is_flag=True, help="Only print the sign-in link.")
@click.option("--sample", is_flag=True, help="Serve a small sample library, apart from your own.")
@library_option
def serve(folders: tuple[str, ...], host: str, port: int, share: bool | None, no_browser: bool, sample: bool) -> None:
    """Serve the web app and the API, while indexing and watching the folders.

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
        server.serve(library, host, port, ready, share, notify=lambda notice: say(notice, err=True))


def _report(library: "Library") -> None:
    """Shows the first round of indexing in the terminal."""
    with suppress(MemexQAError), progress_bar() as progress:
        library.warm_up()
        while (found := library.status()).indexing and not found.problem:
            progress(found.pending)
            time.sleep(1)
        progress(found.pending)


COMMANDS = (serve,)
