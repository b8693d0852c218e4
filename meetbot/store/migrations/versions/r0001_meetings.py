"""Meetings, room readings and nudges."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    def required(kind: sa.types.TypeEngine[Any], names: str) -> list[sa.Column[Any]]:
        return [sa.Column(name, kind, nullable=False) for name in names.split()]

    def moment() -> list[sa.Column[Any]]:
        owner = sa.ForeignKey("meetings.id", ondelete="CASCADE")
        return [
            sa.Column("meeting", sa.String, owner, primary_key=True),
            sa.Column("t", sa.Double, primary_key=True),
        ]

    op.create_table(
        "meetings",
        sa.Column("id", sa.String, primary_key=True),
        *required(sa.String(), "title signals index sensitivity"),
        *required(sa.Boolean(), "live"),
        *required(sa.DateTime(timezone=True), "started"),
        *required(sa.Double(), "duration"),
        sa.Column("partial", sa.String),
    )
    op.create_table(
        "readings",
        *moment(),
        *required(sa.Integer(), "tiles scored compared drifting shut gone down"),
        *(sa.Column(name, sa.Double) for name in ("index", "band", "change")),
        sa.Column("gap", sa.String),
        sa.Column("expression", sa.JSON),
    )
    op.create_table(
        "nudges",
        *moment(),
        sa.Column("kind", sa.String, primary_key=True),
        *required(sa.String(), "text"),
        sa.Column("delivery", sa.String),
    )
