"""The albums that the owner saved."""

from sqlalchemy import Column, DateTime, String, Table, Text

from memexqa.catalog.schema import metadata

# An item's place in one is kept among its corrections: see memexqa.catalog.albums.
albums = Table(
    "albums",
    metadata,
    Column("id", String(32), primary_key=True),
    Column("name", Text, nullable=False, unique=True),
    Column("created_at", DateTime, nullable=False),
)
