"""The search log, and what is learned from it."""

from sqlalchemy import Column, DateTime, ForeignKey, Integer, LargeBinary, Table, Text

from memexqa.catalog.columns import Key, Record, RowId
from memexqa.catalog.schema import metadata

searches = Table(
    "searches",
    metadata,
    Column("id", RowId, primary_key=True),
    Column("query", Text, nullable=False),
    Column("searched_at", DateTime, nullable=False),
    Column("total", Integer),  # null if only a click was recorded
)

clicks = Table(
    "clicks",
    metadata,
    Column("id", RowId, primary_key=True),
    Column("search_id", ForeignKey("searches.id"), nullable=False, index=True),
    Column("item_id", ForeignKey("items.id"), nullable=False),
    Column("rank", Integer),
    # What the query asked to see, less its times, places and people, and the same for all its spellings.
    Column("subject", Text),
    Column("key", Key, index=True),
)

# What the photos that were opened for a subject look like.
habits = Table(
    "habits",
    metadata,
    Column("key", Key, primary_key=True),
    Column("subject", Text, nullable=False),
    Column("model", Text, nullable=False),
    Column("vector", LargeBinary, nullable=False),  # of the subject's words, as little-endian 16-bit floats
    Column("detector", Text, nullable=False),  # JSON
)

# What was mined from other systems' logs.
imported_queries = Table(
    "imported_queries",
    metadata,
    Column("key", Key, primary_key=True),
    Column("query", Text, nullable=False),
    Column("labels", Record(dict[str, float]), nullable=False),
)

# At most one row: the fine-tuned query embedding, which stands in for the shipped one whose id is `base`.
tuned_networks = Table(
    "tuned_networks",
    metadata,
    Column("base", Text, primary_key=True),
    Column("weights", LargeBinary, nullable=False),
)
