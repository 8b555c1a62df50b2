"""Adds the tables of the second pass, of faces, of the search log and of albums."""

from alembic import op
from memexqa.catalog.schema.whole import metadata

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    metadata.create_all(op.get_bind())
