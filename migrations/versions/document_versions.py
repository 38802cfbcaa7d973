"""Record the version of each campaign's documents, and how far the upgrade of its journal has got."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

_INTEGER = sa.BigInteger().with_variant(sa.Integer, "sqlite")


def upgrade() -> None:
    op.add_column("campaigns", sa.Column("version", _INTEGER, nullable=False, server_default="1"))
    op.add_column("campaigns", sa.Column("upgraded_through", _INTEGER, nullable=False, server_default="0"))
    op.create_index("ix_campaigns_version", "campaigns", ["version", "id"])
