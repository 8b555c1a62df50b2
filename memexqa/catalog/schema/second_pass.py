"""What is found after a file is searchable: a video's shots, speech, sounds and printed text."""

from sqlalchemy import BigInteger, Column, Float, ForeignKey, Index, Integer, LargeBinary, Table, Text

from memexqa.catalog.columns import Record, RowId
from memexqa.catalog.schema import metadata

# One row for each step that a content is worth. It stays when the step is done.
errands = Table(
    "errands",
    metadata,
    Column("hash", ForeignKey("contents.hash"), primary_key=True),
    Column("step", Text, primary_key=True),
    Column("state", Text, nullable=False),  # see memexqa.catalog.errands
    Column("priority", BigInteger, nullable=False),
    Column("attempts", Integer, nullable=False),
    Column("through_seconds", Float, nullable=False),  # how far into a video it has come
    Column("problem", Text),
    Index(None, "state", "step", "priority"),
)

key_frames = Table(
    "key_frames",
    metadata,
    Column("hash", ForeignKey("contents.hash"), primary_key=True),
    Column("start", Float, primary_key=True),  # it stands for these seconds of the video
    Column("end", Float, nullable=False),
    Column("at", Float, nullable=False),
    Column("model", Text, nullable=False),
    Column("whole", LargeBinary, nullable=False),  # see vqe.vectors
    Column("regions", LargeBinary, nullable=False),
    Column("background", LargeBinary, nullable=False),  # see ingest.tagging
    Column("scores", Record(dict[str, float]), nullable=False),
)

passages = Table(
    "passages",
    metadata,
    Column("id", RowId, primary_key=True),
    Column("hash", ForeignKey("contents.hash"), nullable=False, index=True),
    Column("modality", Text, nullable=False),
    Column("text", Text, nullable=False),
    Column("score", Float, nullable=False),
    Column("start", Float),
    Column("end", Float),
    Column("word_starts", Record(list[float]), nullable=False),
)
