"""Faces, their groups, and the people whom the owner named."""

from sqlalchemy import Boolean, Column, Float, ForeignKey, Index, Integer, LargeBinary, Table, Text

from ingest.faces import Box
from ingest.record import Region
from memexqa.catalog.columns import Key, Record, RowId
from memexqa.catalog.schema import metadata

# Faces that look alike. A person may have several groups: as a child, as an adult, with a beard.
face_groups = Table(
    "face_groups",
    metadata,
    Column("id", RowId, primary_key=True),
    Column("model", Text, nullable=False),
    Column("size", Integer, nullable=False),
    Column("total", LargeBinary, nullable=False),  # the sum of its vectors, in little-endian 32-bit floats
    Column("name", Key, index=True),
    Column("strength", Integer, nullable=False),  # of the evidence for that name; see memexqa.indexing.faces.voting
    Column("apart", Boolean, nullable=False),  # the owner split it off, so it merges with no other
    sqlite_autoincrement=True,
)

faces = Table(
    "faces",
    metadata,
    Column("id", RowId, primary_key=True),
    Column("hash", ForeignKey("contents.hash"), nullable=False, index=True),
    Column("box", Record(Box), nullable=False),
    Column("quality", Float, nullable=False),
    Column("model", Text, nullable=False),
    Column("vector", LargeBinary, nullable=False),  # little-endian 16-bit floats
    Column("group_id", ForeignKey("face_groups.id")),  # null only inside the transaction that adds it
    Column("likeness", Float, nullable=False),  # to its group, when it joined
    Column("clue", Integer, nullable=False),  # how much its photo says of who it is; see memexqa.indexing.faces.photos
    Column("shown", Boolean, nullable=False),  # its content is the main one of an item that is not hidden
    Column("name", Key),
    Column("source", Text),
    Index(None, "group_id", "clue"),
    Index(None, "name", "shown", "group_id"),
    Index(None, "name", "shown", "quality"),
    sqlite_autoincrement=True,
)

# What an item's files say of its people, by its main content. Without a row, the listing's people are just that.
file_names = Table(
    "file_names",
    metadata,
    Column("hash", ForeignKey("contents.hash"), primary_key=True),
    Column("names", Record(list[str]), nullable=False),
    Column("regions", Record(list[Region]), nullable=False),
)

# What the owner gave, which nothing can derive again

# "The face at this place is that person." It outlives the face's row, and holds for every content of the item.
face_marks = Table(
    "face_marks",
    metadata,
    Column("id", RowId, primary_key=True),
    Column("hash", ForeignKey("contents.hash"), nullable=False, index=True),
    Column("box", Record(Box), nullable=False),
    Column("model", Text, nullable=False),
    Column("vector", LargeBinary, nullable=False),  # finds the face again once the photo is cropped
    Column("name", Key, index=True),  # null: not the person that it was taken for
    sqlite_autoincrement=True,
)

renamings = Table(
    "renamings",
    metadata,
    Column("spelling", Key, primary_key=True),  # as the files have it
    Column("name", Text, nullable=False),
)
