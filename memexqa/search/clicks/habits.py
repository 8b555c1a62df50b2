"""Records a click, and learns at once what the photos that were opened for those words look like."""

import msgspec

from memexqa.catalog import learned_queries, searches
from memexqa.catalog.database import Database
from memexqa.catalog.listing import find_listing
from memexqa.catalog.vectors import read_vectors
from memexqa.search import plan
from memexqa.search.clicks.recalling import MOST_CLICKS, Habit
from memexqa.search.executor import View
from memexqa.search.features import draw
from memexqa.search.language import read_search
from memexqa.search.meaning import Meaning
from memexqa.search.teaching import learn_look
from vqe.queries.terms import query_key
from vqe.vectors import unpack_wholes

FEWEST_CLICKS = 2  # one may be curiosity
LIBRARY_SAMPLE = 300


def click(database: Database, view: View, query: str, item_uid: str, rank: int | None) -> None:
    item_id = find_listing(view.connection, item_uid).item_id
    meaning = _meaning(view, query)
    subject = meaning.text if meaning else None
    key = query_key(subject or "") or None
    with database.writing() as connection:
        if not searches.is_enabled(connection):
            return
        searches.record_click(connection, query, item_id, rank, subject=subject, key=key)
        opened = searches.clicked_items(connection, key, MOST_CLICKS) if key else []
    if meaning and key and len(opened) >= FEWEST_CLICKS and (habit := _learn(view, sorted(set(opened)))):
        with database.erasing() as connection:
            # The log may have been cleared meanwhile, or a later click may be learning more.
            if searches.clicked_items(connection, key, MOST_CLICKS) == opened:
                detector = msgspec.json.encode(habit).decode()
                learned_queries.save_habit(connection, key, meaning.text, meaning.vector, view.model.id, detector)


def _meaning(view: View, query: str) -> Meaning | None:
    """Of the one thing that the query asks to see. A click says nothing sure of "cats or dogs"."""
    parts = plan.conjuncts(read_search(query, view.names, view.today))
    wanted = [part for part in parts if isinstance(part, plan.Content)]
    if len(wanted) != 1 or not wanted[0].is_visual:
        return None
    meaning = view.meaning(wanted[0])
    return None if meaning.learned.taught else meaning


def _learn(view: View, opened: list[int]) -> Habit | None:
    connection, model = view.connection, view.model
    shown = read_vectors(connection, opened, model.id).parts(model.width)
    if not len(shown):
        return None
    sample = draw(view.snapshot.visible, LIBRARY_SAMPLE)
    usual = unpack_wholes(read_vectors(connection, [*opened, *sample.tolist()], model.id).wholes).mean(axis=0)
    centre = shown[:, 0].mean(axis=0) - usual
    return Habit(learn_look(view, shown), centre.tolist())
