"""Mines another system's search log, whose clicks name this library's photos or list their concepts."""

import re
from collections import defaultdict
from collections.abc import Collection, Hashable
from dataclasses import replace
from functools import cache
from pathlib import Path
from urllib.parse import unquote

from sqlalchemy import Connection, select

from ingest.record import Unreadable
from ingest.search_logs import read_log
from memexqa.catalog.database import Database
from memexqa.catalog.schema import items, listings
from memexqa.errors import BadInput
from memexqa.indexing.query_tuning import population, tune
from memexqa.replies.search_log import Training
from vqe.queries.mining import TOP_RANKS, Click, mine
from vqe.vocabulary import Vocabulary
from vqe.words import fold

LONGEST_QUERY = 2000


def train_on_log(database: Database, vocabulary: Vocabulary, path: Path, min_users: int) -> Training:
    log, described = _read(path, vocabulary)
    names = {click.item for click in log if isinstance(click.item, str)}
    with database.reading() as connection:
        held = _items_named(connection, names)
        known = population(
            connection, held.values(), {name: described[name] for name in described.keys() - held.keys()}
        )
    first_rank = 0 if any(click.rank == 0 for click in log) else 1
    log = [
        Click(user, query, held.get(item, item), None if rank is None else rank + 1 - first_rank)
        for user, query, item, rank in log
    ]
    made = [click for click in log if click.item is not None]
    unknown = sum(click.item not in known.concepts for click in made)
    if not made:
        raise BadInput(f"{path} has no clicks. Name the clicked photo in a column called item, path or photo.")
    if unknown == len(made):
        raise BadInput(
            f"No click in {path}, such as {str(made[0].item)[:80]!r}, names one photo of this library. "
            "Add the photos first, or list what each shows in a column called concepts."
        )
    if not (pairs := mine(log, known, min_users)) or not (training := tune(database, pairs)):
        raise BadInput(
            f"No query in {path} has {min_users} or more users and clicks in its top {TOP_RANKS} that set it apart. "
            "For a log of one person, or without a user column, give --min-users 1."
        )
    return replace(training, unknown_clicks=unknown)


def _read(path: Path, vocabulary: Vocabulary) -> tuple[list[Click], dict[Hashable, set[str]]]:
    """Also the concepts that the log itself gives its photos."""
    log, described, find = [], defaultdict[Hashable, set[str]](set), cache(vocabulary.find)
    try:
        for user, query, item, rank, concepts in read_log(path):
            log.append(Click(user, query[:LONGEST_QUERY].encode(errors="replace").decode(), item, rank))
            for number in map(find, concepts if item else ()):
                if number is not None:
                    described[item].add(vocabulary.names[number])
    except Unreadable as error:
        raise BadInput(f"{path}: {error}") from error
    return log, described


def _items_named(connection: Connection, names: Collection[str]) -> dict[Hashable, int]:
    """By id, hash, path, address or file name. Of files with one name, the one whose folders agree furthest wins."""
    by_end: dict[str, list[tuple[str, list[str]]]] = defaultdict(list)
    for name in names:
        parts = _parts(unquote(re.split("[?#]", name)[0]) if "://" in name else name)
        by_end[parts[0]].append((name, parts))
    best: dict[str, tuple[int, set[int]]] = {}
    for row in connection.execute(
        select(*listings.c["item_id", "hash", "files"], items.c.uid).join_from(listings, items)
    ):
        paths = [_parts(file) for file in row.files]
        for own in ([row.uid], [row.hash], *paths, *([parts[0].rpartition(".")[0], *parts[1:]] for parts in paths)):
            for name, parts in by_end.get(own[0], ()):
                agreed = next((at for at, (a, b) in enumerate(zip(own, parts, strict=False)) if a != b), len(parts))
                if agreed > best.get(name, (0,))[0]:
                    best[name] = (agreed, set())
                if agreed == best[name][0]:
                    best[name][1].add(row.item_id)
    return {name: found.pop() for name, (_, found) in best.items() if len(found) == 1}


def _parts(path: str) -> list[str]:
    """The file's name first, whichever system wrote it."""
    return re.split(r"[/\\]", fold(path))[::-1]
