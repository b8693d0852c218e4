"""Owners, running meetings and hosts' ratings of nudges."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("meetings", sa.Column("owner", sa.String))
    op.create_index("ix_meetings_owner", "meetings", ["owner"])
    owner = sa.ForeignKey("meetings.id", ondelete="CASCADE")
    op.create_table(
        "ratings",
        sa.Column("meeting", sa.String, owner, primary_key=True),
        sa.Column("nudge", sa.String, primary_key=True),
        sa.Column("helpful", sa.Boolean, nullable=False),
    )
    op.create_table(
        "jobs",
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("owner", sa.String),
        sa.Column("title", sa.String, nullable=False),
        sa.Column("progress", sa.String, nullable=False),
        sa.Column("orders", sa.JSON, nullable=False),
        sa.Column("attempt", sa.Integer, nullable=False),
        sa.Column("ended", sa.Boolean, nullable=False),
        sa.Column("beat", sa.DateTime(timezone=True), nullable=False),
    )
