"""Commands that read a library."""

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

import click

from memexqa.cli.common import item_line, json_option, library_option, open_library, say, show_item, to_json
from memexqa.errors import BadInput

if TYPE_CHECKING:
    from memexqa.replies import Answer, SearchReply

Reply = TypeVar("Reply")

EVIDENCE_PRINTED = 8
LONGEST_LINE = 10_000  # read at once, so that a huge line is refused without being held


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

    _reply(query, lambda text: library.search(text, limit=limit, cutoff=not no_cutoff, like=like), show, as_json)


@click.command()
@click.argument("question", nargs=-1)
@click.option("--no-look", is_flag=True, expose_value=False, help="Use no vision-language model. No answer does yet.")
@click.option("--choice", "choices", multiple=True, metavar="X", help="Answer with one of these. May be repeated.")
@json_option
@library_option
def ask(question: tuple[str, ...], choices: tuple[str, ...], as_json: bool) -> None:
    """Answer a question, with the photos that prove it. With - as QUESTION, read one a line.

    \b
    memexqa ask "When did we last see elephants?"
    memexqa ask "How many times have we been to Lisbon?"
    """
    library = open_library()

    def show(answer: "Answer") -> None:
        say(answer.text)
        for item in answer.evidence[:EVIDENCE_PRINTED]:
            say(f"  {item_line(item)}")

    _reply(question, lambda text: library.ask(text, choices=choices), show, as_json)


@click.command("list")
@click.option("--hidden", is_flag=True, help="List the hidden items instead.")
@json_option
@library_option
def list_items(hidden: bool, as_json: bool) -> None:
    """List every item, newest first."""
    library = open_library()
    for item in library.hidden() if hidden else library.items():
        show_item(item, as_json)


def _reply(words: tuple[str, ...], run: Callable[[str], Reply], show: Callable[[Reply], None], as_json: bool) -> None:
    def reply(text: str) -> None:
        found = run(text)
        say(to_json(found)) if as_json else show(found)

    if words != ("-",):
        return reply(" ".join(words))
    while sys.stdin and (line := sys.stdin.readline(LONGEST_LINE)):
        rest = line
        while len(rest) == LONGEST_LINE and not rest.endswith("\n"):
            rest = sys.stdin.readline(LONGEST_LINE)
        try:
            reply(line.rstrip("\r\n"))
        except BadInput as error:
            say(to_json({"error": str(error)}) if as_json else f"Error: {error}")
    return None
