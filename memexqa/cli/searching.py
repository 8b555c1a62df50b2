"""The command that searches."""

from typing import TYPE_CHECKING

import click

from memexqa.cli.common import item_line, json_option, library_option, open_library, say
from memexqa.cli.lines import reply_to

if TYPE_CHECKING:
    from memexqa.replies.searching import SearchReply


@click.command()
@click.argument("query", nargs=-1)
@click.option("--limit", type=click.IntRange(0), default=50, show_default=True, help="Print at most this many.")
@click.option("--no-cutoff", is_flag=True, help="Rank all that passes the filters, however little it matches.")
@click.option("--like", multiple=True, metavar="FILE", help="Find what looks like this file. May be repeated.")
@json_option
@library_option
def search(query: tuple[str, ...], limit: int, no_cutoff: bool, like: tuple[str, ...], as_json: bool) -> None:
    """Find items, best first. With - as QUERY, read one query a line.

    \b
    memexqa search "dogs with Maya in Lisbon last summer"
    memexqa search "(cat OR dog) NOT sofa date:2021..2023"
    """
    library = open_library()

    def show(reply: "SearchReply") -> None:
        for result in reply.results:
            say(f"{result.score:.2f}  {item_line(result)}")
        say(f"{len(reply.results)} of {reply.total:,} shown." if reply.total else "Nothing found.", err=True)

    reply_to(query, lambda text: library.search(text, limit=limit, cutoff=not no_cutoff, like=like), show, as_json)


COMMANDS = (search,)
