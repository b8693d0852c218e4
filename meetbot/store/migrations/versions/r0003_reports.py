"""A meeting's files and receipt, and the rows of `--per-person`."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    for column in (
        sa.Column("per_person", sa.Boolean, nullable=False, server_default=sa.false()),
        sa.Column("held", sa.DateTime(timezone=True)),
        sa.Column("fingerprint", sa.String),
        sa.Column("files", sa.JSON, nullable=False, server_default="{}"),
        sa.Column("facts", sa.JSON, nullable=False, server_default="{}"),
        sa.Column("left_out", sa.JSON, nullable=False, server_default="[]"),
        sa.Column("presenter", sa.JSON),
    ):
        op.add_column("meetings", column)  # type: ignore[arg-type, unused-ignore]
    owner = sa.ForeignKey("meetings.id", ondelete="CASCADE")
    op.create_table(
        "people",
        sa.Column("meeting", sa.String, owner, primary_key=True),
        sa.Column("name", sa.String, primary_key=True),
        sa.Column("t", sa.Double, primary_key=True),
        sa.Column("score", sa.Double, nullable=False),
        sa.Column("engaged", sa.Double, nullable=False),
        sa.Column("understanding", sa.Double),
    )
