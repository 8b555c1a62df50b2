"""Commands for the search log, and for learning from it."""

from typing import TYPE_CHECKING

import click

from memexqa.cli.common import find_item, json_option, library_option, open_library, say, to_json

if TYPE_CHECKING:
    from memexqa.replies.search_log import Training


@click.command("search-log")
@click.argument("action", type=click.Choice(["show", "status", "on", "off", "clear", "learn"]), default="show")
@click.option("--limit", default=50, show_default=True, help="How many searches to show.")
@json_option
@library_option
def search_log(action: str, limit: int, as_json: bool) -> None:
    """See, clear or turn off the log of searches and clicks, which stays on this computer.

    `clear` also forgets what was learned from it. `learn` fine-tunes now, rather than in the background.

    \b
    memexqa search-log
    memexqa search-log off
    """
    log = open_library().search_log
    if action == "show":
        for entry in log.entries(limit):
            opened = f"  (opened {len(entry.clicks)})" if entry.clicks else ""
            say(to_json(entry) if as_json else f"{entry.searched_at[:16].replace('T', ' ')} UTC  {entry.query}{opened}")
        return
    if action == "learn":
        _show_training(log.learn(), as_json)
        return
    if action == "clear":
        log.clear()
    elif action != "status":
        log.set_enabled(action == "on")
    state = log.state()
    counts = f"searches: {state.searches}, clicks: {state.clicks}, learned: {', '.join(state.learned) or 'nothing'}"
    say(to_json(state) if as_json else f"The log is {'on' if state.enabled else 'off'} ({counts}).")


@click.command("click")
@click.argument("query")
@click.argument("items", nargs=-1, required=True, metavar="ITEM...")
@library_option
def record_click(query: str, items: tuple[str, ...]) -> None:
    """Record that you opened these results of QUERY, given by id or file. After two, it finds more like them.

    \b
    memexqa click "the cabin" IMG_2041.jpg IMG_2077.jpg
    """
    library = open_library()
    for item in [find_item(library, name) for name in items]:
        library.search_log.click(query, item.id)
    if not library.search_log.state().enabled:
        say("The log is off, so nothing was recorded. Turn it on with `memexqa search-log on`.", err=True)


@click.command("query-model")
@click.argument("network", required=False, metavar="[maxmlp|rnn]")
@json_option
@library_option
def query_model(network: str | None, as_json: bool) -> None:
    """Show or choose the network that turns a query's words into concepts.

    \b
    memexqa query-model rnn
    """
    log = open_library().search_log
    if network is not None:
        log.set_network(network.lower())
    state = log.state()
    say(to_json(state) if as_json else state.network + (", fine-tuned" if state.tuned else ""))


@click.command("train-queries")
@click.argument("log", metavar="LOG")
@click.option("--min-users", default=3, show_default=True, help="How many users must have typed a query.")
@json_option
@library_option
def train_queries(log: str, min_users: int, as_json: bool) -> None:
    """Fine-tune the query embedding on another system's search log, in CSV or JSON Lines.

    A row has a query, a user, the clicked item and its rank. The item is a photo of this library, by path, file name
    or id, or else a column called concepts lists what it shows.

    \b
    memexqa train-queries clicks.csv --min-users 1
    """
    _show_training(open_library().search_log.train(log, min_users), as_json)


def _show_training(training: "Training | None", as_json: bool) -> None:
    if training is None:
        say("There is nothing to learn from yet: that takes two clicks on results for one query.", err=True)
        return
    verdict = "Kept" if training.kept else "Not kept, because it harms other queries"
    scores = f"validation mAP {training.validation_before:.3f} before and {training.validation_after:.3f} after"
    say(to_json(training) if as_json else f"{verdict} (queries: {training.queries}, {scores}).")
    if training.unknown_clicks:
        say(f"Left out: {training.unknown_clicks:,} clicks on photos that this library does not know.", err=True)


COMMANDS: tuple[click.Command, ...] = (search_log, record_click, query_model, train_queries)
