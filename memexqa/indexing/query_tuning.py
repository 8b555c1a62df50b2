"""Fine-tunes the query embedding on the owner's clicks, and on what was mined from other systems' logs."""

import hashlib
from collections.abc import Collection, Hashable, Mapping, Sequence

from sqlalchemy import Connection, select

from memexqa.catalog import learned_queries, searches
from memexqa.catalog.database import Database, rows_in
from memexqa.catalog.listing import CONCEPTS, VISIBLE
from memexqa.catalog.schema import detections, listings
from memexqa.catalog.searches import TRIED
from memexqa.catalog.settings import read_setting, write_setting
from memexqa.replies.search_log import Training
from vqe.calibration import SHOWN
from vqe.queries.mining import Click, Pair, Population, mine
from vqe.queries.terms import query_key

MOST_CLICKS = 20_000  # the latest
FEWEST_CLICKS = 2  # on a subject
BACKGROUND = 2000  # items that stand for those that were not clicked

SEEN = "query_tuning_seen"  # a setting: the log's revision and the shipped network when tuning was last considered


def is_due(connection: Connection) -> bool:
    return bool(read_setting(connection, searches.REVISION)) and read_setting(connection, SEEN) != _state(connection)


def tune_if_due(database: Database) -> Training | None:
    with database.reading() as connection:
        due = is_due(connection)
    return tune(database, again=False) if due else None


def tune(database: Database, imported: Sequence[Pair] = (), again: bool = True) -> Training | None:
    """Always from the shipped network, so that nothing drifts. Nothing, if there is nothing to learn from.

    `imported` are remembered only if the result is kept, or they would spoil every later attempt.
    """
    with database.reading() as connection:
        state, base, tried = (
            _state(connection),
            learned_queries.chosen_network(connection),
            read_setting(connection, TRIED),
        )
        log = searches.clicks_on_subjects(connection, MOST_CLICKS)
        own = _own_pairs(connection, [Click(at, row.subject, row.item_id, row.rank) for at, row in enumerate(log)])
        earlier = learned_queries.imported_pairs(connection)
    pairs = sorted(
        {query_key(pair.query): pair for pair in [*earlier, *imported, *own]}.values(), key=lambda p: p.query
    )
    digest = hashlib.sha256(repr((base.id, [pair[:2] for pair in pairs])).encode()).hexdigest() if pairs else None
    outcome = None
    if pairs and (again or digest != tried):
        from vqe.queries.tuning import fine_tune  # brings torch

        outcome = fine_tune(base, pairs)
    with database.erasing() as connection:
        unchanged = _state(connection) == state
        if outcome and outcome.harmless:
            learned_queries.save_imported(connection, imported)
            if unchanged:  # else the log has grown, or was cleared and must stay forgotten; it is due again
                learned_queries.save_network(connection, base, outcome.network)
            searches.revise(connection)
        if unchanged:
            write_setting(connection, SEEN, _state(connection))
            write_setting(connection, TRIED, digest)
    return outcome and Training(len(pairs), outcome.before, outcome.after, outcome.harmless)


def population(
    connection: Connection, clicked: Collection[int], outside: Mapping[Hashable, Collection[str]] | None = None
) -> Population:
    """The clicked items, an even sample of the library's others, and any photos from outside it."""
    ids = connection.scalars(select(listings.c.item_id).where(VISIBLE).order_by(listings.c.item_id)).all()
    sample = ids[:: len(ids) // BACKGROUND + 1]
    scores = select(listings.c.item_id, detections.c.scores).join_from(listings, detections, CONCEPTS).where(VISIBLE)
    concepts: dict[Hashable, Collection[str]] = {
        row.item_id: [name for name, score in row.scores.items() if score >= SHOWN]
        for row in rows_in(connection, scores, listings.c.item_id, {*clicked, *sample})
    }
    return Population.of({**concepts, **(outside or {})})


def _own_pairs(connection: Connection, log: list[Click]) -> list[Pair]:
    """A library has one user, so here each click counts as one."""
    clicked = {click.item for click in log if isinstance(click.item, int)}
    return mine(log, population(connection, clicked), FEWEST_CLICKS) if log else []


def _state(connection: Connection) -> str:
    return f"{read_setting(connection, searches.REVISION)} {learned_queries.chosen_network(connection).id}"
