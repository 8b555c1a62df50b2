"""Adds the tables of the second pass, faces, the search log, albums and remembered facts."""

import sqlalchemy as sa

from alembic import op

revision = "0002"
down_revision = "0001"

ROW_ID = sa.BigInteger().with_variant(sa.Integer, "sqlite")


def upgrade() -> None:
    op.create_table(
        "albums",
        sa.Column("id", sa.String(length=32), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_albums"),
        sa.UniqueConstraint("name", name="uq_albums_name"),
    )
    op.create_table(
        "face_groups",
        sa.Column("id", ROW_ID, nullable=False),
        sa.Column("model", sa.Text(), nullable=False),
        sa.Column("size", sa.Integer(), nullable=False),
        sa.Column("total", sa.LargeBinary(), nullable=False),
        sa.Column("name", sa.Text(), nullable=True),
        sa.Column("strength", sa.Integer(), nullable=False),
        sa.Column("apart", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_face_groups"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_face_groups_name", "face_groups", ["name"], unique=False)
    op.create_table(
        "facts",
        sa.Column("id", ROW_ID, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("relation", sa.Text(), nullable=True),
        sa.Column("born", sa.Date(), nullable=True),
        sa.PrimaryKeyConstraint("id", name="pk_facts"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "habits",
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("subject", sa.Text(), nullable=False),
        sa.Column("model", sa.Text(), nullable=False),
        sa.Column("vector", sa.LargeBinary(), nullable=False),
        sa.Column("detector", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("key", name="pk_habits"),
    )
    op.create_table(
        "imported_queries",
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("query", sa.Text(), nullable=False),
        sa.Column("labels", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("key", name="pk_imported_queries"),
    )
    op.create_table(
        "renamings",
        sa.Column("spelling", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("spelling", name="pk_renamings"),
    )
    op.create_table(
        "searches",
        sa.Column("id", ROW_ID, nullable=False),
        sa.Column("query", sa.Text(), nullable=False),
        sa.Column("searched_at", sa.DateTime(), nullable=False),
        sa.Column("total", sa.Integer(), nullable=True),
        sa.PrimaryKeyConstraint("id", name="pk_searches"),
    )
    op.create_table(
        "tuned_networks",
        sa.Column("base", sa.Text(), nullable=False),
        sa.Column("weights", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("base", name="pk_tuned_networks"),
    )
    op.create_table(
        "clicks",
        sa.Column("id", ROW_ID, nullable=False),
        sa.Column("search_id", ROW_ID, nullable=False),
        sa.Column("item_id", ROW_ID, nullable=False),
        sa.Column("rank", sa.Integer(), nullable=True),
        sa.Column("subject", sa.Text(), nullable=True),
        sa.Column("key", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(["item_id"], ["items.id"], name="fk_clicks_item_id"),
        sa.ForeignKeyConstraint(["search_id"], ["searches.id"], name="fk_clicks_search_id"),
        sa.PrimaryKeyConstraint("id", name="pk_clicks"),
    )
    op.create_index("ix_clicks_key", "clicks", ["key"], unique=False)
    op.create_index("ix_clicks_search_id", "clicks", ["search_id"], unique=False)
    op.create_table(
        "errands",
        sa.Column("hash", sa.String(length=64), nullable=False),
        sa.Column("step", sa.Text(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("priority", sa.BigInteger(), nullable=False),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("through_seconds", sa.Float(), nullable=False),
        sa.Column("problem", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(["hash"], ["contents.hash"], name="fk_errands_hash"),
        sa.PrimaryKeyConstraint("hash", "step", name="pk_errands"),
    )
    op.create_index("ix_errands_state_step_priority", "errands", ["state", "step", "priority"], unique=False)
    op.create_table(
        "face_marks",
        sa.Column("id", ROW_ID, nullable=False),
        sa.Column("hash", sa.String(length=64), nullable=False),
        sa.Column("box", sa.Text(), nullable=False),
        sa.Column("model", sa.Text(), nullable=False),
        sa.Column("vector", sa.LargeBinary(), nullable=False),
        sa.Column("name", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(["hash"], ["contents.hash"], name="fk_face_marks_hash"),
        sa.PrimaryKeyConstraint("id", name="pk_face_marks"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_face_marks_hash", "face_marks", ["hash"], unique=False)
    op.create_index("ix_face_marks_name", "face_marks", ["name"], unique=False)
    op.create_table(
        "faces",
        sa.Column("id", ROW_ID, nullable=False),
        sa.Column("hash", sa.String(length=64), nullable=False),
        sa.Column("box", sa.Text(), nullable=False),
        sa.Column("quality", sa.Float(), nullable=False),
        sa.Column("model", sa.Text(), nullable=False),
        sa.Column("vector", sa.LargeBinary(), nullable=False),
        sa.Column("group_id", ROW_ID, nullable=True),
        sa.Column("likeness", sa.Float(), nullable=False),
        sa.Column("clue", sa.Integer(), nullable=False),
        sa.Column("shown", sa.Boolean(), nullable=False),
        sa.Column("name", sa.Text(), nullable=True),
        sa.Column("source", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(["group_id"], ["face_groups.id"], name="fk_faces_group_id"),
        sa.ForeignKeyConstraint(["hash"], ["contents.hash"], name="fk_faces_hash"),
        sa.PrimaryKeyConstraint("id", name="pk_faces"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_faces_group_id_clue", "faces", ["group_id", "clue"], unique=False)
    op.create_index("ix_faces_hash", "faces", ["hash"], unique=False)
    op.create_index("ix_faces_name_shown_group_id", "faces", ["name", "shown", "group_id"], unique=False)
    op.create_index("ix_faces_name_shown_quality", "faces", ["name", "shown", "quality"], unique=False)
    op.create_table(
        "file_names",
        sa.Column("hash", sa.String(length=64), nullable=False),
        sa.Column("names", sa.Text(), nullable=False),
        sa.Column("regions", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["hash"], ["contents.hash"], name="fk_file_names_hash"),
        sa.PrimaryKeyConstraint("hash", name="pk_file_names"),
    )
    op.create_table(
        "key_frames",
        sa.Column("hash", sa.String(length=64), nullable=False),
        sa.Column("start", sa.Float(), nullable=False),
        sa.Column("end", sa.Float(), nullable=False),
        sa.Column("at", sa.Float(), nullable=False),
        sa.Column("model", sa.Text(), nullable=False),
        sa.Column("whole", sa.LargeBinary(), nullable=False),
        sa.Column("regions", sa.LargeBinary(), nullable=False),
        sa.Column("background", sa.LargeBinary(), nullable=False),
        sa.Column("scores", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["hash"], ["contents.hash"], name="fk_key_frames_hash"),
        sa.PrimaryKeyConstraint("hash", "start", name="pk_key_frames"),
    )
    op.create_table(
        "passages",
        sa.Column("id", ROW_ID, nullable=False),
        sa.Column("hash", sa.String(length=64), nullable=False),
        sa.Column("modality", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("score", sa.Float(), nullable=False),
        sa.Column("start", sa.Float(), nullable=True),
        sa.Column("end", sa.Float(), nullable=True),
        sa.Column("word_starts", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["hash"], ["contents.hash"], name="fk_passages_hash"),
        sa.PrimaryKeyConstraint("id", name="pk_passages"),
    )
    op.create_index("ix_passages_hash", "passages", ["hash"], unique=False)
    op.create_table(
        "turn_details",
        sa.Column("turn_id", ROW_ID, nullable=False),
        sa.Column("answer", sa.Text(), nullable=False),
        sa.Column("context", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(["turn_id"], ["turns.id"], name="fk_turn_details_turn_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("turn_id", name="pk_turn_details"),
    )
