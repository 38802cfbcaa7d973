"""Create the campaigns, their journal, the outbox, the orders, the packs, the seats and the DM channels."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

# SQLite's integers have 64 bits, and whatever it stores must fit PostgreSQL too.
_INTEGER = sa.BigInteger().with_variant(sa.Integer, "sqlite")


def _campaign_key() -> sa.Column[int]:
    owner = sa.ForeignKey("campaigns.id", ondelete="CASCADE")
    return sa.Column("campaign_id", sa.BigInteger, owner, primary_key=True)


def upgrade() -> None:
    op.create_table(
        "campaigns",
        sa.Column("id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("guild_id", sa.BigInteger, nullable=False, index=True),
        sa.Column("channel_id", sa.BigInteger, unique=True),
        sa.Column("revision", _INTEGER, nullable=False),
        sa.Column("seed", sa.LargeBinary, nullable=False),
        sa.Column("desk", sa.Text, nullable=False),
        sa.Column("state", sa.LargeBinary, nullable=False),
        sa.Column("wake_at", sa.Double, index=True),
        sa.Column("orphaned_at", sa.Double, index=True),
    )
    op.create_table(
        "journal",
        _campaign_key(),
        sa.Column("revision", _INTEGER, primary_key=True),
        sa.Column("interaction_id", sa.BigInteger, unique=True),
        sa.Column("at", sa.Double, nullable=False),
        sa.Column("phase", _INTEGER, nullable=False),
        sa.Column("seat", _INTEGER),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("report", sa.Text, nullable=False),
        sa.Column("audience", sa.Text, nullable=False),
        sa.Column("subjects", sa.Text, nullable=False),
        sa.Column("undone", sa.Boolean, nullable=False),
        sa.Column("undo", sa.LargeBinary),
    )
    undoable = sa.text("undo IS NOT NULL")
    op.create_index(
        "ix_journal_undoable",
        "journal",
        ["campaign_id", "revision"],
        sqlite_where=undoable,
        postgresql_where=undoable,
    )
    op.create_table(
        "outbox",
        _campaign_key(),
        sa.Column("seat", _INTEGER, primary_key=True),
        sa.Column("revision", _INTEGER, primary_key=True),
        sa.Column("pings", sa.Text, nullable=False),
        sa.Column("due_at", sa.Double, nullable=False),
        sa.Column("leased_until", sa.Double, nullable=False),
        sa.Column("attempts", _INTEGER, nullable=False),
    )
    op.create_table(
        "orders",
        _campaign_key(),
        sa.Column("domain", _INTEGER, primary_key=True),
        sa.Column("sheet", sa.Text, nullable=False),
    )
    op.create_table(
        "packs",
        _campaign_key(),
        sa.Column("digest", sa.Text, primary_key=True),
        sa.Column("text", sa.Text, nullable=False),
    )
    op.create_table(
        "seats", _campaign_key(), sa.Column("user_id", sa.BigInteger, primary_key=True, index=True)
    )
    op.create_table(
        "facts", sa.Column("name", sa.Text, primary_key=True), sa.Column("value", sa.Text, nullable=False)
    )
    op.create_table(
        "dm_channels",
        sa.Column("user_id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("channel_id", sa.BigInteger, nullable=False),
    )
