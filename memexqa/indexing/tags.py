"""Stores photos' concepts, and works them out again from the stored vectors when the bank has changed."""

from collections.abc import Mapping

from sqlalchemy import Connection, delete, insert, select

from ingest.tagging import Tagger, Tags
from memexqa.catalog import work
from memexqa.catalog.changes import log_changes
from memexqa.catalog.database import Database, execute_many, rows_in
from memexqa.catalog.listing import VISUAL
from memexqa.catalog.schema import Stage, contents, detections, embeddings
from memexqa.catalog.settings import read_setting, write_setting
from vqe.models import Model
from vqe.vectors import REGIONS, WHOLE, unpack

TAGGED_AT_ONCE = 256


def save_tags(connection: Connection, model: Model, tagged: Mapping[str, Tags]) -> None:
    connection.execute(delete(detections).where(detections.c.hash.in_(tagged), detections.c.modality == VISUAL))
    shared = {"modality": VISUAL, "model": model.bank().id}
    rows = [shared | {"hash": key, "scores": t.concepts, "background": t.background} for key, t in tagged.items()]
    execute_many(connection, insert(detections), rows)


def queue_outdated(database: Database, model: Model) -> None:
    bank = model.bank().id
    with database.writing() as connection:
        if read_setting(connection, "bank") != bank:
            outdated = select(detections.c.hash).where(detections.c.modality == VISUAL, detections.c.model != bank)
            work.enqueue(connection, Stage.TAG, dict.fromkeys(connection.scalars(outdated), 0), bank)
            write_setting(connection, "bank", bank)


def tag_some(database: Database, model: Model) -> int:
    with database.reading() as connection:
        hashes = work.next_jobs(connection, Stage.TAG, TAGGED_AT_ONCE)
        rows = rows_in(connection, select(embeddings).where(embeddings.c.model == model.id), embeddings.c.hash, hashes)
    if not hashes:
        return 0
    tagger, stored = Tagger(model.bank()), {(row.hash, row.part): [row.vectors] for row in rows}
    tagged = {
        key: tagger.tag(unpack(stored[key, WHOLE], stored[key, REGIONS])[0]) for key in {row.hash for row in rows}
    }
    with database.writing() as connection:
        before = rows_in(
            connection, select(detections).where(detections.c.modality == VISUAL), detections.c.hash, tagged
        )
        different = [row.hash for row in before if row.scores != tagged[row.hash].concepts]
        save_tags(connection, model, tagged)
        retagged = rows_in(connection, select(contents.c.item_id), contents.c.hash, different)
        log_changes(connection, (row.item_id for row in retagged if row.item_id))
        work.finish(connection, Stage.TAG, hashes)
    return len(hashes)
