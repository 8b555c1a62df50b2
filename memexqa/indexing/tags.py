"""Stores photos' concepts, and works them out again from the stored vectors when the bank has changed."""

from collections.abc import Iterable, Mapping

from sqlalchemy import Connection, bindparam, delete, insert, select, update

from ingest.tagging import Tagger, Tags
from memexqa.catalog import work
from memexqa.catalog.changes import log_changes
from memexqa.catalog.database import Database, execute_many, rows_in
from memexqa.catalog.key_frames import frames_of
from memexqa.catalog.listing import VISUAL
from memexqa.catalog.schema import Stage, contents, detections, embeddings
from memexqa.catalog.schema.second_pass import key_frames
from memexqa.catalog.settings import read_setting, write_setting
from vqe.models import Model
from vqe.vectors import REGIONS, WHOLE, unpack

TAGGED_AT_ONCE = 256


def save_tags(connection: Connection, model: Model, tagged: Mapping[str, Tags]) -> None:
    connection.execute(delete(detections).where(detections.c.hash.in_(tagged), detections.c.modality == VISUAL))
    shared = {"modality": VISUAL, "model": model.bank().id}
    rows = [shared | {"hash": key, "scores": t.concepts, "background": t.background} for key, t in tagged.items()]
    execute_many(connection, insert(detections), rows)


def add_concepts(connection: Connection, content_hash: str, frames: Iterable[Mapping[str, float]]) -> None:
    """A video shows whatever one of its frames shows."""
    its = (detections.c.hash == content_hash) & (detections.c.modality == VISUAL)
    pooled = _pooled([connection.scalar(select(detections.c.scores).where(its)) or {}, *frames])
    connection.execute(update(detections).where(its).values(scores=pooled))


def _pooled(pictures: Iterable[Mapping[str, float]]) -> dict[str, float]:
    best = dict(sorted((pair for scores in pictures for pair in scores.items()), key=lambda pair: pair[1]))
    return dict(sorted(best.items(), key=lambda pair: -pair[1]))


def _retag_frames(connection: Connection, tagger: Tagger, model: Model, hashes: Iterable[str]) -> set[str]:
    """Returns those of `hashes` that have key frames."""
    cut = select(key_frames.c.hash).distinct()
    videos = {row.hash for row in rows_in(connection, cut, key_frames.c.hash, hashes)}
    for key in videos:
        tagged = {f.start: tagger.tag(unpack([f.whole], [f.regions])[0]) for f in frames_of(connection, key, model.id)}
        rows = [{"begun": start, "scores": t.concepts, "background": t.background} for start, t in tagged.items()]
        its = (key_frames.c.hash == key) & (key_frames.c.start == bindparam("begun"))
        execute_many(connection, update(key_frames).where(its), rows)
        add_concepts(connection, key, [tags.concepts for tags in tagged.values()])
    return videos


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
        facts = dict(map(tuple, rows_in(connection, select(*contents.c["hash", "facts"]), contents.c.hash, hashes)))
    if not hashes:
        return 0
    tagger, stored = Tagger(model.bank()), {(row.hash, row.part): [row.vectors] for row in rows}
    tagged = {
        key: tagger.tag(unpack(stored[key, WHOLE], stored[key, REGIONS])[0], facts[key])
        for key in {row.hash for row in rows}
    }
    with database.writing() as connection:
        before = rows_in(
            connection, select(detections).where(detections.c.modality == VISUAL), detections.c.hash, tagged
        )
        different = [row.hash for row in before if Tags(row.scores, row.background) != tagged[row.hash]]
        save_tags(connection, model, tagged)
        different += _retag_frames(connection, tagger, model, tagged)
        retagged = rows_in(connection, select(contents.c.item_id), contents.c.hash, different)
        log_changes(connection, (row.item_id for row in retagged if row.item_id))
        work.finish(connection, Stage.TAG, hashes)
    return len(hashes)
