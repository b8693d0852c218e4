"""Talk, chat, hands and opt-outs."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("meetings", sa.Column("talk", sa.JSON, nullable=False, server_default="[]"))
    op.add_column("readings", sa.Column("speaking", sa.Integer))
    for name, kind in (("monologue", sa.Double), ("chats", sa.Integer), ("hands", sa.Integer)):
        op.add_column("readings", sa.Column(name, kind, nullable=False, server_default="0"))
    op.create_table(
        "optouts",
        sa.Column("call", sa.String, primary_key=True),
        sa.Column("salt", sa.String, nullable=False),
        sa.Column("digests", sa.JSON, nullable=False),
        sa.Column("changed", sa.DateTime(timezone=True), nullable=False),
    )
