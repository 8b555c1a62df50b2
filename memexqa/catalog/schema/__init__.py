"""The tables. A change here needs a migration in alembic/versions; a test holds the two together."""

from enum import StrEnum

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Date,
    DateTime,
    Float,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    String,
    Table,
    Text,
    UniqueConstraint,
)

from ingest.record import Album, Facts, Outside
from ingest.sidecars.record import Sidecar
from memexqa.catalog.columns import FileName, FileNames, Key, Record, RowId

metadata = MetaData(
    naming_convention={
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "pk": "pk_%(table_name)s",
    }
)
Hash = String(64)  # SHA-256 of a file's bytes, in hex


class FileState(StrEnum):
    UNREAD = "unread"  # new or changed; its bytes are yet to be hashed
    QUEUED = "queued"  # hashed as `next_hash`, and waiting for that content's first pass
    READ = "read"
    BROKEN = "broken"  # its content is unusable, until the file changes
    UNREACHABLE = "unreachable"  # reading failed; it keeps its item and is tried again


class Stage(StrEnum):
    FIRST_PASS = "first_pass"  # metadata, thumbnail, embedding and concepts
    TAG = "tag"  # concepts again, from the stored vectors, when the bank has changed
    ASSEMBLE = "assemble"  # pair the content's files into an item, and list it


settings = Table(
    "settings",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", Text, nullable=False),
)

# What is on disk

folders = Table(
    "folders",
    metadata,
    Column("path", FileName, primary_key=True),
)

directories = Table(
    "directories",
    metadata,
    Column("id", RowId, primary_key=True),
    Column("path", FileName, nullable=False, unique=True),
    Column("parent", FileName, nullable=False, index=True),
    Column("neighbourhood", FileName, nullable=False, index=True),  # sidecars reach no further
    Column("signature", BigInteger),  # of its files' names, sizes and times; null makes the next scan compare them
    Column("mount", Boolean, nullable=False),  # another drive, or a link that may lead to one
    Column("online", Boolean, nullable=False),
    Column("problem", Text),
    Column("reattach", Boolean, nullable=False, index=True),  # its files changed since sidecars were last matched
)

files = Table(
    "files",
    metadata,
    Column("id", RowId, primary_key=True),
    Column("directory_id", ForeignKey("directories.id"), nullable=False),
    Column("name", FileName, nullable=False),
    Column("size", BigInteger, nullable=False),
    Column("modified_ns", BigInteger, nullable=False),
    Column("changed_ns", BigInteger, nullable=False),
    Column("is_sidecar", Boolean, nullable=False),
    Column("state", Text, nullable=False),
    Column("priority", BigInteger, nullable=False),  # the highest is read first
    Column("problem", Text),
    Column("hash", Hash, index=True),  # the content that it is listed under
    Column("next_hash", Hash, index=True),
    Column("shot_key", FileName, index=True),
    Column("outside", Record(Outside)),  # of a media file: what its sidecars say
    Column("sidecar", Record(Sidecar)),  # of a sidecar: what it holds
    UniqueConstraint("directory_id", "name"),
    Index(None, "state", "is_sidecar", "priority"),
    sqlite_autoincrement=True,
)

# What follows from a file's bytes

contents = Table(
    "contents",
    metadata,
    Column("id", RowId, primary_key=True),
    Column("hash", Hash, nullable=False, unique=True),
    Column("item_id", ForeignKey("items.id"), index=True),  # outlives the files, so that a returning one is known
    Column("version", Text),  # of the first pass that read it; null once its derived data is dropped
    Column("facts", Record(Facts)),
    Column("content_identifier", Key, index=True),
    Column("left_path", FileName, index=True),  # where a file last stopped holding it, and when
    Column("left_at", DateTime, index=True),
    sqlite_autoincrement=True,
)

embeddings = Table(
    "embeddings",
    metadata,
    Column("hash", ForeignKey("contents.hash"), primary_key=True),
    Column("part", Text, primary_key=True),  # see vqe.vectors
    Column("model", Text, primary_key=True),
    Column("vectors", LargeBinary, nullable=False),
)

detections = Table(
    "detections",
    metadata,
    Column("hash", ForeignKey("contents.hash"), primary_key=True),
    Column("modality", Text, primary_key=True),
    Column("model", Text, nullable=False, index=True),
    Column("background", LargeBinary, nullable=False),  # see ingest.tagging
    Column("scores", Record(dict[str, float]), nullable=False),
)

# Detectors that the library's own captions improved. They stand in for those of the shipped bank `bank`.
refinements = Table(
    "refinements",
    metadata,
    Column("concept", Text, primary_key=True),
    Column("bank", Text, nullable=False),
    Column("vector", LargeBinary, nullable=False),  # little-endian 32-bit floats
)

# Items

items = Table(
    "items",
    metadata,
    Column("id", RowId, primary_key=True),
    Column("uid", String(32), nullable=False, unique=True),  # the random id that the owner's programs see
    Column("merged_into", ForeignKey("items.id"), index=True),  # set on an alias
    sqlite_autoincrement=True,
)

# One row for each item that has a file now, with the owner's corrections applied.
listings = Table(
    "listings",
    metadata,
    Column("item_id", ForeignKey("items.id"), primary_key=True),
    Column("digest", BigInteger, nullable=False),  # of all that is listed; an equal one means that nothing changed
    Column("hash", ForeignKey("contents.hash"), nullable=False),  # of the main file
    Column("files", FileNames, nullable=False),  # the main file first
    Column("kind", Text, nullable=False),
    Column("media_type", Text, nullable=False),
    Column("taken_at", DateTime, nullable=False, index=True),  # the photographer's clock
    Column("offset_minutes", Integer),
    Column("day", Date, nullable=False, index=True),
    Column("date_source", Text, nullable=False),
    Column("latitude", Float),
    Column("longitude", Float),
    Column("city", Text, index=True),
    Column("region", Text, index=True),
    Column("country", Text),
    Column("country_code", String(2), index=True),
    Column("width", Integer, nullable=False),
    Column("height", Integer, nullable=False),
    Column("duration_seconds", Float),
    Column("title", Text),
    Column("description", Text),
    Column("tags", Record(list[str]), nullable=False),
    Column("people", Record(list[str]), nullable=False),
    Column("albums", Record(list[Album]), nullable=False),
    Column("folders", Record(list[str]), nullable=False),  # names between the added folder and the files
    Column("favourite", Boolean, nullable=False),
    Column("hidden", Boolean, nullable=False, index=True),
)

# The names in a listing's people, albums and folders, for filters.
labels = Table(
    "labels",
    metadata,
    Column("item_id", ForeignKey("listings.item_id", ondelete="CASCADE"), primary_key=True),
    Column("field", Text, primary_key=True),
    Column("name", Key, primary_key=True),
    Index(None, "field", "name", "item_id"),
)

# Every write to an item appends a row, and drops the item's earlier one, which no reader needs any more.
changes = Table(
    "changes",
    metadata,
    Column("sequence", RowId, primary_key=True),
    Column("item_id", ForeignKey("items.id"), nullable=False, unique=True),
    sqlite_autoincrement=True,
)

# Work

scans = Table(
    "scans",
    metadata,
    Column("id", RowId, primary_key=True),
    Column("path", FileName, nullable=False),
    Column("deep", Boolean, nullable=False),  # else only new subfolders are entered
    Column("urgent", Boolean, nullable=False),  # its new files go ahead of all others
    sqlite_autoincrement=True,
)

jobs = Table(
    "jobs",
    metadata,
    Column("hash", Hash, primary_key=True),
    Column("stage", Text, primary_key=True),
    Column("version", Text, nullable=False),
    Column("attempts", Integer, nullable=False),
    Column("priority", BigInteger, nullable=False),
    Index(None, "stage", "priority"),
)

# What the owner gave, which nothing can derive again

corrections = Table(
    "corrections",
    metadata,
    Column("item_id", ForeignKey("items.id"), primary_key=True),
    Column("field", Text, primary_key=True),
    Column("value", Text, nullable=False),  # JSON
    Column("made_at", DateTime, nullable=False),
)

# A concept that the owner taught, or corrected with "not this". Its key is in memexqa.catalog.lessons.
lessons = Table(
    "lessons",
    metadata,
    Column("concept", Key, primary_key=True),
    Column("name", Text, nullable=False),
    Column("taught_at", DateTime, nullable=False),
    Column("model", Text, nullable=False),
    Column("detector", Text, nullable=False),  # JSON, learned from the two tables below
)

# An example need not be in the library, so its vectors are kept here.
examples = Table(
    "examples",
    metadata,
    Column("concept", ForeignKey("lessons.concept", ondelete="CASCADE"), primary_key=True),
    Column("hash", Hash, primary_key=True),
    Column("path", FileName, nullable=False),
    Column("whole", LargeBinary, nullable=False),
    Column("regions", LargeBinary, nullable=False),
)

rejections = Table(
    "rejections",
    metadata,
    Column("concept", ForeignKey("lessons.concept", ondelete="CASCADE"), primary_key=True),
    Column("item_id", ForeignKey("items.id"), primary_key=True),
)

homes = Table(
    "homes",
    metadata,
    Column("since", Date, primary_key=True),
    Column("city", Text, nullable=False),
    Column("country", Text, nullable=False),
    Column("latitude", Float, nullable=False),
    Column("longitude", Float, nullable=False),
)

conversations = Table(
    "conversations",
    metadata,
    Column("id", String(32), primary_key=True),
    Column("started_at", DateTime, nullable=False),
)

turns = Table(
    "turns",
    metadata,
    Column("id", RowId, primary_key=True),
    Column("conversation_id", ForeignKey("conversations.id"), nullable=False, index=True),
    Column("asked_at", DateTime, nullable=False),
    Column("question", Text, nullable=False),
    Column("answer", Text, nullable=False),
    Column("subject", Text),  # JSON: the filter that a follow-up's "that" stands for
)

tokens = Table(
    "tokens",
    metadata,
    Column("digest", Hash, primary_key=True),  # SHA-256; the secret itself is never stored
    Column("purpose", Text, nullable=False),  # device, browser, or code for a one-time pairing code
    Column("name", Text, nullable=False),
    Column("created_at", DateTime, nullable=False),
)
