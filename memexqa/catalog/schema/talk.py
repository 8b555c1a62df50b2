"""What conversations keep beyond their words, and what the owner asked to be remembered."""

from sqlalchemy import Column, Date, ForeignKey, Table, Text

from memexqa.catalog.columns import RowId
from memexqa.catalog.schema import metadata

turn_details = Table(
    "turn_details",
    metadata,
    Column("turn_id", ForeignKey("turns.id", ondelete="CASCADE"), primary_key=True),
    Column("answer", Text, nullable=False),  # JSON; each cited item is only its id and moment
    Column("context", Text),  # JSON: what a follow-up refines
)

# Each row has a relation or a date of birth.
facts = Table(
    "facts",
    metadata,
    Column("id", RowId, primary_key=True),
    Column("name", Text, nullable=False),
    Column("relation", Text),
    Column("born", Date),
    sqlite_autoincrement=True,
)
