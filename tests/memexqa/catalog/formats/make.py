"""Writes a library of the newest format as NNNN.sql, and what it exports as NNNN.jsonl. Neither ever changes again.

    python -m tests.memexqa.catalog.formats.make FOLDER

FOLDER must be empty, and its path ends up in both files, so choose one that nobody has, such as /srv/format.
"""

import json
import os
import shutil
import sqlite3
import sys
from contextlib import closing
from datetime import date
from pathlib import Path

from sqlalchemy import insert

from ingest.record import Passage
from memexqa import Library
from memexqa.catalog import work
from memexqa.catalog.formats import known_formats
from memexqa.catalog.learned_queries import save_imported
from memexqa.catalog.passages import save_passages
from memexqa.catalog.schema import Stage, refinements
from memexqa.catalog.schema.searches import tuned_networks
from tests.face_stand_in import faces_of
from tests.makers import photo, raw, video, xmp
from tests.memexqa.indexing.scenes import plain, takeout_sidecar
from tests.stand_in import Colours
from vqe.queries.mining import Pair


def fill(library, photos):
    red = photo(photos / "Lisbon trip" / "red.jpg", picture=plain("red"), at=(38.72, -9.14), people=["Maya"])
    dng = raw(photos / "stray.dng", picture=plain("red"))
    blue = photo(photos / "blue.jpg", picture=plain("blue"), taken="2021-01-02T10:00:00")
    green = photo(photos / "green.jpg", picture=plain("green"), taken="2022-01-02T10:00:00")
    portrait = photo(photos / "face.jpg", picture=faces_of(200), taken="2022-03-04T10:00:00", people=["Ben"])
    video(photos / "clip.mp4", picture=plain("white"))
    red.with_suffix(".xmp").write_bytes(xmp(title="Tram", tags=["été"]))
    takeout_sidecar(red.with_name("red.jpg.json"), favorited=True)
    red.with_name("metadata.json").write_text(json.dumps({"title": "Portugal", "description": "Spring"}))
    (photos / "empty.jpg").touch()
    library.add(photos)

    library.correct(library.item_at(dng).id, description="mine", taken_at="2019-04-12", place="Porto")
    library.correct(library.item_at(green).id, hidden=True)
    shutil.move(dng, red.with_suffix(".dng"))  # a merge, which leaves an alias
    library.add(photos)
    with open(photo(photos.parent / "sent.jpg", picture=plain("yellow")), "rb") as stream:
        library.upload("sent.jpg", stream)
    library.set_home("Leeds", date(2015, 1, 1))
    library.teach("Biscuit", [red])
    library.reject("Biscuit", library.item_at(blue).id)
    library.ask("When did I last see Maya?", conversation=library.start_conversation())
    library.access.new_token("phone")
    library.remember("Maya", "sister")
    library.albums.create("Best", [library.item_at(red).id])
    library.search_log.click("the cabin", library.item_at(red).id)
    library.search_log.click("the cabin", library.item_at(blue).id)
    library.people.name("Ben", "Benjamin")
    library.people.name_faces([library.people.in_item(library.item_at(portrait).id)[0].id], "Benjamin")

    # Left as by an indexer that was stopped. A real refinement would take hundreds of photos.
    library.add(photos, wait=False)
    with library._core.database.writing() as connection:
        work.enqueue(connection, Stage.ASSEMBLE, {library.checksum(library.item_at(red).id): 0})
        vector = Colours().text_encoder().encode("yellow").astype("<f4").tobytes()
        connection.execute(insert(refinements).values(concept="banana", bank="colours", vector=vector))
        save_passages(connection, library.checksum(library.item_at(blue).id), [Passage("print", "Total\t4.50")])
        save_imported(connection, [Pair("orchard", {"apple": 1.0})])
        connection.execute(insert(tuned_networks).values(base="an older network", weights=b"\0"))


if __name__ == "__main__":
    folder, out = Path(sys.argv[1]), Path(__file__).with_name(known_formats()[-1])
    os.environ |= {"MEMEXQA_FACE_MODEL": "tests.face_stand_in:Patches"}
    with Library(folder / "library", model=Colours(hints={"faces"})) as library:
        fill(library, folder / "photos")
        records = (json.dumps(record, default=str) for record in library.export())
        out.with_suffix(".jsonl").write_text("".join(f"{line}\n" for line in records), "utf-8")
    with closing(sqlite3.connect(folder / "library" / "catalog.sqlite")) as connection:
        out.with_suffix(".sql").write_text("".join(f"{line}\n" for line in connection.iterdump()), "utf-8")
