"""The tables. A change here needs a migration in `migrations/versions`."""

import sqlalchemy as sa

# SQLite's batch migrations drop constraints that have no name.
metadata = sa.MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_name)s",
        "ix": "ix_%(table_name)s_%(column_0_name)s",
    }
)

# SQLite's integers have 64 bits, and whatever it stores must fit PostgreSQL too.
_INTEGER = sa.BigInteger().with_variant(sa.Integer, "sqlite")


def _campaign_key() -> sa.Column[int]:
    owner = sa.ForeignKey("campaigns.id", ondelete="CASCADE")
    return sa.Column("campaign_id", sa.BigInteger, owner, primary_key=True)


campaigns = sa.Table(
    "campaigns",
    metadata,
    sa.Column("id", sa.BigInteger, primary_key=True, autoincrement=False),
    sa.Column("guild_id", sa.BigInteger, nullable=False, index=True),
    sa.Column("channel_id", sa.BigInteger, unique=True),
    sa.Column("revision", _INTEGER, nullable=False),
    sa.Column("seed", sa.LargeBinary, nullable=False),
    sa.Column("desk", sa.Text, nullable=False),
    sa.Column("state", sa.LargeBinary, nullable=False),
    sa.Column("wake_at", sa.Double, index=True),
    sa.Column("orphaned_at", sa.Double, index=True),
    sa.Column("version", _INTEGER, nullable=False, server_default="1"),
    sa.Column("upgraded_through", _INTEGER, nullable=False, server_default="0"),
    sa.Index("ix_campaigns_version", "version", "id"),
)

# Every revision has exactly one row, so this primary key is what stops two writers overwriting each other.
journal = sa.Table(
    "journal",
    metadata,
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

# Only recent entries can be undone, so finding and pruning them costs the same in a long campaign.
_undoable = journal.c.undo.is_not(None)
sa.Index(
    "ix_journal_undoable",
    journal.c.campaign_id,
    journal.c.revision,
    sqlite_where=_undoable,
    postgresql_where=_undoable,
)

outbox = sa.Table(
    "outbox",
    metadata,
    _campaign_key(),
    sa.Column("seat", _INTEGER, primary_key=True),
    sa.Column("revision", _INTEGER, primary_key=True),
    sa.Column("pings", sa.Text, nullable=False),
    sa.Column("due_at", sa.Double, nullable=False),
    sa.Column("leased_until", sa.Double, nullable=False),
    sa.Column("attempts", _INTEGER, nullable=False),
    sa.Column("secret", sa.Boolean, nullable=False, server_default=sa.false()),
    sa.Column("batch", sa.BigInteger),
    sa.Column("posted", sa.BigInteger, nullable=False, server_default="0"),
    sa.Column("reply", sa.BigInteger),
)

# Orders that are yet to be carried out, apart from the state so that giving one does not rewrite a world.
orders = sa.Table(
    "orders",
    metadata,
    _campaign_key(),
    sa.Column("domain", _INTEGER, primary_key=True),
    sa.Column("sheet", sa.Text, nullable=False),
)

# Each pack's text, by its digest. One that has been removed stays a while, so that undo can bring it back.
packs = sa.Table(
    "packs",
    metadata,
    _campaign_key(),
    sa.Column("digest", sa.Text, primary_key=True),
    sa.Column("text", sa.Text, nullable=False),
)

# Which campaigns a user sits in. The desk is the record; this is its index.
seats = sa.Table(
    "seats",
    metadata,
    _campaign_key(),
    sa.Column("user_id", sa.BigInteger, primary_key=True, index=True),
)

dm_channels = sa.Table(
    "dm_channels",
    metadata,
    sa.Column("user_id", sa.BigInteger, primary_key=True, autoincrement=False),
    sa.Column("channel_id", sa.BigInteger, nullable=False),
)

# What Keeper remembers about itself, such as which commands Discord was last given.
facts = sa.Table(
    "facts",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("value", sa.Text, nullable=False),
)
