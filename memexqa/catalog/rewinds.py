"""Notices that a database was put back to an earlier state behind the library's back, as by pg_restore."""

import re
import shutil
from pathlib import Path

from memexqa.catalog.changes import latest_change, start_new_history
from memexqa.catalog.database import Database


def notice_rewind(database: Database, index: Path) -> None:
    """Segments then reach beyond the log's end. Other changes would get their numbers, and those of phones' cursors."""
    ends = [int(span[1]) for path in index.glob("*") if (span := re.match(r"\w+-\d+-(\d+)", path.name))]
    with database.reading() as connection:
        if max(ends, default=0) <= latest_change(connection):
            return
    with database.writing() as connection:
        shutil.rmtree(index, ignore_errors=True)
        start_new_history(connection)
