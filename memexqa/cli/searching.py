"""The command that searches."""

from functools import partial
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
@click.option("--like-item", multiple=True, metavar="ID", help="Find what looks like this item. May be repeated.")
@click.option("--by-date", is_flag=True, help="Print the newest matches first.")
@click.option("--rerank/--no-rerank", default=None, help="Reorder the best results by what they share, or do not.")
@click.option("--thorough", is_flag=True, help="Find every match, even past a thousand in a large library.")
@click.option("--why", is_flag=True, help="Say how the query was read, and what found each item.")
@json_option
@library_option
def search(
    query: tuple[str, ...],
    limit: int,
    no_cutoff: bool,
    like: tuple[str, ...],
    like_item: tuple[str, ...],
    by_date: bool,
    rerank: bool | None,
    thorough: bool,
    why: bool,
    as_json: bool,
) -> None:
    """Find items, best first. With - as QUERY, read one query a line.

    \b
    memexqa search "dogs with Maya in Lisbon last summer"
    memexqa search "(cat OR dog) NOT sofa date:2021..2023"
    memexqa search "on a beach" --like rex.jpg --why
    """
    run = partial(
        open_library().search,
        limit=limit,
        cutoff=not no_cutoff,
        order="date" if by_date else "relevance",
        like=like,
        like_items=like_item,
        rerank=rerank,
        thorough=thorough,
        why=why,
        record=query != ("-",),  # a script's queries are not the owner's
    )
    reply_to(query, run, _show, as_json)


def _show(reply: "SearchReply") -> None:
    for typed, read in reply.corrected.items():
        say(f"Read {typed!r} as {read!r}. Put a word in quotation marks to keep it.", err=True)
    if reply.why:
        say(f"Plan: {'; '.join(reply.why.plan) or 'everything'}{'; reranked' * reply.why.reranked}")
        say(f"Concepts: {_weighted(reply.why.concepts) or 'none'}")
    for result in reply.results:
        moment = "" if result.moment is None else f"  at {int(result.moment) // 60}:{int(result.moment) % 60:02}"
        say(f"{result.score:.2f}  {item_line(result)}{moment}")
        if result.why:
            say(f"      {_weighted(result.why)}")
    total = f"{'at least ' * reply.more}{reply.total:,}"
    say(f"{len(reply.results)} of {total} shown." if reply.total else "Nothing found.", err=True)


def _weighted(weights: dict[str, float]) -> str:
    return ", ".join(f"{name} {weight:.2f}" for name, weight in weights.items())


COMMANDS = (search,)
