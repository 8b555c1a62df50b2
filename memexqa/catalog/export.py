"""The library as plain records, each with a `type`, for programs that outlive this one."""

import json
from collections.abc import Iterator
from dataclasses import asdict
from datetime import date
from typing import Any

from sqlalchemy import Connection, select

from memexqa.catalog import faces, searches
from memexqa.catalog.albums import export_albums
from memexqa.catalog.facts import list_facts
from memexqa.catalog.lessons import list_lessons
from memexqa.catalog.listing import all_items
from memexqa.catalog.schema import contents, corrections, folders, homes, items, turns


def export(connection: Connection) -> Iterator[dict[str, Any]]:
    for path in connection.scalars(select(folders.c.path)):
        yield {"type": "folder", "path": path}
    for hidden in (False, True):
        for item in all_items(connection, hidden):
            yield {"type": "item"} | asdict(item)
    # Corrections name their contents' hashes too, since an item whose files are gone has no record above.
    for row in connection.execute(select(corrections, items.c.uid).join(items)):
        hashes = connection.scalars(select(contents.c.hash).where(contents.c.item_id == row.item_id)).all()
        said = {"field": row.field, "value": json.loads(row.value), "made_at": f"{row.made_at.isoformat()}Z"}
        yield {"type": "correction", "item": row.uid, "sha256": list(hashes)} | said
    for lesson in list_lessons(connection):
        yield {"type": "lesson"} | asdict(lesson)
    for row in connection.execute(select(homes).order_by(homes.c.since)):
        yield {"type": "home"} | row._asdict() | {"since": None if row.since == date.min else row.since.isoformat()}
    yield from export_albums(connection)
    yield from faces.export(connection)
    for fact in list_facts(connection):
        yield {"type": "fact"} | asdict(fact) | {"born": fact.born and fact.born.isoformat()}
    yield from searches.export(connection)
    for row in connection.execute(select(turns).order_by(turns.c.id)):
        said = {"question": row.question, "answer": row.answer, "asked_at": f"{row.asked_at.isoformat()}Z"}
        yield {"type": "turn", "conversation": row.conversation_id} | said
