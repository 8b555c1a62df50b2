"""The first format of the catalog."""

import sqlalchemy as sa

from alembic import op

revision = "0001"
down_revision = None

ROW_ID = sa.BigInteger().with_variant(sa.Integer, "sqlite")


def upgrade() -> None:
    op.create_table(
        "conversations",
        sa.Column("id", sa.String(length=32), nullable=False),
        sa.Column("started_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_conversations"),
    )
    op.create_table(
        "directories",
        sa.Column("id", ROW_ID, nullable=False),
        sa.Column("path", sa.LargeBinary(), nullable=False),
        sa.Column("parent", sa.LargeBinary(), nullable=False),
        sa.Column("neighbourhood", sa.LargeBinary(), nullable=False),
        sa.Column("signature", sa.BigInteger(), nullable=True),
        sa.Column("mount", sa.Boolean(), nullable=False),
        sa.Column("online", sa.Boolean(), nullable=False),
        sa.Column("problem", sa.Text(), nullable=True),
        sa.Column("reattach", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_directories"),
        sa.UniqueConstraint("path", name="uq_directories_path"),
    )
    op.create_index("ix_directories_neighbourhood", "directories", ["neighbourhood"], unique=False)
    op.create_index("ix_directories_parent", "directories", ["parent"], unique=False)
    op.create_index("ix_directories_reattach", "directories", ["reattach"], unique=False)
    op.create_table(
        "folders",
        sa.Column("path", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("path", name="pk_folders"),
    )
    op.create_table(
        "homes",
        sa.Column("since", sa.Date(), nullable=False),
        sa.Column("city", sa.Text(), nullable=False),
        sa.Column("country", sa.Text(), nullable=False),
        sa.Column("latitude", sa.Float(), nullable=False),
        sa.Column("longitude", sa.Float(), nullable=False),
        sa.PrimaryKeyConstraint("since", name="pk_homes"),
    )
    op.create_table(
        "items",
        sa.Column("id", ROW_ID, nullable=False),
        sa.Column("uid", sa.String(length=32), nullable=False),
        sa.Column("merged_into", ROW_ID, nullable=True),
        sa.ForeignKeyConstraint(["merged_into"], ["items.id"], name="fk_items_merged_into"),
        sa.PrimaryKeyConstraint("id", name="pk_items"),
        sa.UniqueConstraint("uid", name="uq_items_uid"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_items_merged_into", "items", ["merged_into"], unique=False)
    op.create_table(
        "jobs",
        sa.Column("hash", sa.String(length=64), nullable=False),
        sa.Column("stage", sa.Text(), nullable=False),
        sa.Column("version", sa.Text(), nullable=False),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("priority", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("hash", "stage", name="pk_jobs"),
    )
    op.create_index("ix_jobs_stage_priority", "jobs", ["stage", "priority"], unique=False)
    op.create_table(
        "lessons",
        sa.Column("concept", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("taught_at", sa.DateTime(), nullable=False),
        sa.Column("model", sa.Text(), nullable=False),
        sa.Column("detector", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("concept", name="pk_lessons"),
    )
    op.create_table(
        "refinements",
        sa.Column("concept", sa.Text(), nullable=False),
        sa.Column("bank", sa.Text(), nullable=False),
        sa.Column("vector", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("concept", name="pk_refinements"),
    )
    op.create_table(
        "scans",
        sa.Column("id", ROW_ID, nullable=False),
        sa.Column("path", sa.LargeBinary(), nullable=False),
        sa.Column("deep", sa.Boolean(), nullable=False),
        sa.Column("urgent", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_scans"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "settings",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("value", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("name", name="pk_settings"),
    )
    op.create_table(
        "tokens",
        sa.Column("digest", sa.String(length=64), nullable=False),
        sa.Column("purpose", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("digest", name="pk_tokens"),
    )
    op.create_table(
        "changes",
        sa.Column("sequence", ROW_ID, nullable=False),
        sa.Column("item_id", ROW_ID, nullable=False),
        sa.ForeignKeyConstraint(["item_id"], ["items.id"], name="fk_changes_item_id"),
        sa.PrimaryKeyConstraint("sequence", name="pk_changes"),
        sa.UniqueConstraint("item_id", name="uq_changes_item_id"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "contents",
        sa.Column("id", ROW_ID, nullable=False),
        sa.Column("hash", sa.String(length=64), nullable=False),
        sa.Column("item_id", ROW_ID, nullable=True),
        sa.Column("version", sa.Text(), nullable=True),
        sa.Column("facts", sa.Text(), nullable=True),
        sa.Column("content_identifier", sa.Text(), nullable=True),
        sa.Column("left_path", sa.LargeBinary(), nullable=True),
        sa.Column("left_at", sa.DateTime(), nullable=True),
        sa.ForeignKeyConstraint(["item_id"], ["items.id"], name="fk_contents_item_id"),
        sa.PrimaryKeyConstraint("id", name="pk_contents"),
        sa.UniqueConstraint("hash", name="uq_contents_hash"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_contents_content_identifier", "contents", ["content_identifier"], unique=False)
    op.create_index("ix_contents_item_id", "contents", ["item_id"], unique=False)
    op.create_index("ix_contents_left_at", "contents", ["left_at"], unique=False)
    op.create_index("ix_contents_left_path", "contents", ["left_path"], unique=False)
    op.create_table(
        "corrections",
        sa.Column("item_id", ROW_ID, nullable=False),
        sa.Column("field", sa.Text(), nullable=False),
        sa.Column("value", sa.Text(), nullable=False),
        sa.Column("made_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(["item_id"], ["items.id"], name="fk_corrections_item_id"),
        sa.PrimaryKeyConstraint("item_id", "field", name="pk_corrections"),
    )
    op.create_table(
        "examples",
        sa.Column("concept", sa.Text(), nullable=False),
        sa.Column("hash", sa.String(length=64), nullable=False),
        sa.Column("path", sa.LargeBinary(), nullable=False),
        sa.Column("whole", sa.LargeBinary(), nullable=False),
        sa.Column("regions", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["concept"], ["lessons.concept"], name="fk_examples_concept", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("concept", "hash", name="pk_examples"),
    )
    op.create_table(
        "files",
        sa.Column("id", ROW_ID, nullable=False),
        sa.Column("directory_id", ROW_ID, nullable=False),
        sa.Column("name", sa.LargeBinary(), nullable=False),
        sa.Column("size", sa.BigInteger(), nullable=False),
        sa.Column("modified_ns", sa.BigInteger(), nullable=False),
        sa.Column("changed_ns", sa.BigInteger(), nullable=False),
        sa.Column("is_sidecar", sa.Boolean(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("priority", sa.BigInteger(), nullable=False),
        sa.Column("problem", sa.Text(), nullable=True),
        sa.Column("hash", sa.String(length=64), nullable=True),
        sa.Column("next_hash", sa.String(length=64), nullable=True),
        sa.Column("shot_key", sa.LargeBinary(), nullable=True),
        sa.Column("outside", sa.Text(), nullable=True),
        sa.Column("sidecar", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(["directory_id"], ["directories.id"], name="fk_files_directory_id"),
        sa.PrimaryKeyConstraint("id", name="pk_files"),
        sa.UniqueConstraint("directory_id", "name", name="uq_files_directory_id_name"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_files_hash", "files", ["hash"], unique=False)
    op.create_index("ix_files_next_hash", "files", ["next_hash"], unique=False)
    op.create_index("ix_files_shot_key", "files", ["shot_key"], unique=False)
    op.create_index("ix_files_state_is_sidecar_priority", "files", ["state", "is_sidecar", "priority"], unique=False)
    op.create_table(
        "rejections",
        sa.Column("concept", sa.Text(), nullable=False),
        sa.Column("item_id", ROW_ID, nullable=False),
        sa.ForeignKeyConstraint(["concept"], ["lessons.concept"], name="fk_rejections_concept", ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["item_id"], ["items.id"], name="fk_rejections_item_id"),
        sa.PrimaryKeyConstraint("concept", "item_id", name="pk_rejections"),
    )
    op.create_table(
        "turns",
        sa.Column("id", ROW_ID, nullable=False),
        sa.Column("conversation_id", sa.String(length=32), nullable=False),
        sa.Column("asked_at", sa.DateTime(), nullable=False),
        sa.Column("question", sa.Text(), nullable=False),
        sa.Column("answer", sa.Text(), nullable=False),
        sa.Column("subject", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(["conversation_id"], ["conversations.id"], name="fk_turns_conversation_id"),
        sa.PrimaryKeyConstraint("id", name="pk_turns"),
    )
    op.create_index("ix_turns_conversation_id", "turns", ["conversation_id"], unique=False)
    op.create_table(
        "detections",
        sa.Column("hash", sa.String(length=64), nullable=False),
        sa.Column("modality", sa.Text(), nullable=False),
        sa.Column("model", sa.Text(), nullable=False),
        sa.Column("background", sa.LargeBinary(), nullable=False),
        sa.Column("scores", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["hash"], ["contents.hash"], name="fk_detections_hash"),
        sa.PrimaryKeyConstraint("hash", "modality", name="pk_detections"),
    )
    op.create_index("ix_detections_model", "detections", ["model"], unique=False)
    op.create_table(
        "embeddings",
        sa.Column("hash", sa.String(length=64), nullable=False),
        sa.Column("part", sa.Text(), nullable=False),
        sa.Column("model", sa.Text(), nullable=False),
        sa.Column("vectors", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["hash"], ["contents.hash"], name="fk_embeddings_hash"),
        sa.PrimaryKeyConstraint("hash", "part", "model", name="pk_embeddings"),
    )
    op.create_table(
        "listings",
        sa.Column("item_id", ROW_ID, nullable=False),
        sa.Column("digest", sa.BigInteger(), nullable=False),
        sa.Column("hash", sa.String(length=64), nullable=False),
        sa.Column("files", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("media_type", sa.Text(), nullable=False),
        sa.Column("taken_at", sa.DateTime(), nullable=False),
        sa.Column("offset_minutes", sa.Integer(), nullable=True),
        sa.Column("day", sa.Date(), nullable=False),
        sa.Column("date_source", sa.Text(), nullable=False),
        sa.Column("latitude", sa.Float(), nullable=True),
        sa.Column("longitude", sa.Float(), nullable=True),
        sa.Column("city", sa.Text(), nullable=True),
        sa.Column("region", sa.Text(), nullable=True),
        sa.Column("country", sa.Text(), nullable=True),
        sa.Column("country_code", sa.String(length=2), nullable=True),
        sa.Column("width", sa.Integer(), nullable=False),
        sa.Column("height", sa.Integer(), nullable=False),
        sa.Column("duration_seconds", sa.Float(), nullable=True),
        sa.Column("title", sa.Text(), nullable=True),
        sa.Column("description", sa.Text(), nullable=True),
        sa.Column("tags", sa.Text(), nullable=False),
        sa.Column("people", sa.Text(), nullable=False),
        sa.Column("albums", sa.Text(), nullable=False),
        sa.Column("folders", sa.Text(), nullable=False),
        sa.Column("favourite", sa.Boolean(), nullable=False),
        sa.Column("hidden", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["hash"], ["contents.hash"], name="fk_listings_hash"),
        sa.ForeignKeyConstraint(["item_id"], ["items.id"], name="fk_listings_item_id"),
        sa.PrimaryKeyConstraint("item_id", name="pk_listings"),
    )
    op.create_index("ix_listings_city", "listings", ["city"], unique=False)
    op.create_index("ix_listings_country_code", "listings", ["country_code"], unique=False)
    op.create_index("ix_listings_day", "listings", ["day"], unique=False)
    op.create_index("ix_listings_hidden", "listings", ["hidden"], unique=False)
    op.create_index("ix_listings_region", "listings", ["region"], unique=False)
    op.create_index("ix_listings_taken_at", "listings", ["taken_at"], unique=False)
    op.create_table(
        "labels",
        sa.Column("item_id", ROW_ID, nullable=False),
        sa.Column("field", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["item_id"], ["listings.item_id"], name="fk_labels_item_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("item_id", "field", "name", name="pk_labels"),
    )
    op.create_index("ix_labels_field_name_item_id", "labels", ["field", "name", "item_id"], unique=False)
