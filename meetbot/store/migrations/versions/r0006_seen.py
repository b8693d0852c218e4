"""For how much of each span a person was seen, and rows for those who never were."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    with op.batch_alter_table("people") as people:
        people.add_column(sa.Column("seen", sa.Double, nullable=False, server_default="1"))
        for name in ("score", "engaged"):
            people.alter_column(name, existing_type=sa.Double, nullable=True)
