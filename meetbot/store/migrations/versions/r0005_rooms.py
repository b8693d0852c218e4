"""What was in view at each reading, and the lapses that dips are counted in."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("readings", sa.Column("sharing", sa.Boolean))
    for name in ("cameras", "class_size", "lapsed"):
        op.add_column("readings", sa.Column(name, sa.Integer))
    for name in ("watched", "unsettled"):
        op.add_column("readings", sa.Column(name, sa.Integer, nullable=False, server_default="0"))
