"""Record which owed messages are secret or went together, how far they got, and where their reply is."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    # Neither database rewrites a table to add a column with a constant default.
    op.add_column("outbox", sa.Column("secret", sa.Boolean, nullable=False, server_default=sa.false()))
    op.add_column("outbox", sa.Column("batch", sa.BigInteger))
    op.add_column("outbox", sa.Column("posted", sa.BigInteger, nullable=False, server_default="0"))
    op.add_column("outbox", sa.Column("reply", sa.BigInteger))
