"""The tables. None has a name, a picture or a row for a person."""

import sqlalchemy as sa

REVISION = "0002"

metadata = sa.MetaData()


def _meeting_key() -> sa.Column[str]:
    return sa.Column("meeting", sa.ForeignKey("meetings.id", ondelete="CASCADE"), primary_key=True)


meetings = sa.Table(
    "meetings",
    metadata,
    sa.Column("id", sa.String, primary_key=True),
    sa.Column("title", sa.String, nullable=False),
    sa.Column("live", sa.Boolean, nullable=False),
    *(sa.Column(name, sa.String, nullable=False) for name in ("signals", "index", "sensitivity")),
    sa.Column("started", sa.DateTime(timezone=True), nullable=False),
    sa.Column("duration", sa.Double, nullable=False),
    sa.Column("partial", sa.String),
    sa.Column("talk", sa.JSON, nullable=False, server_default="[]"),
)

_COUNTS = ("tiles", "scored", "compared", "drifting", "shut", "gone", "down")
readings = sa.Table(
    "readings",
    metadata,
    _meeting_key(),
    sa.Column("t", sa.Double, primary_key=True),
    sa.Column("gap", sa.String),
    *(sa.Column(name, sa.Double) for name in ("index", "band", "change")),
    *(sa.Column(name, sa.Integer, nullable=False) for name in _COUNTS),
    sa.Column("expression", sa.JSON(none_as_null=True)),
    sa.Column("speaking", sa.Integer),
    sa.Column("monologue", sa.Double, nullable=False, server_default="0"),
    *(sa.Column(n, sa.Integer, nullable=False, server_default="0") for n in ("chats", "hands")),
)

nudges = sa.Table(
    "nudges",
    metadata,
    _meeting_key(),
    sa.Column("t", sa.Double, primary_key=True),
    sa.Column("kind", sa.String, primary_key=True),
    sa.Column("text", sa.String, nullable=False),
    sa.Column("delivery", sa.String),
)

optouts = sa.Table(
    "optouts",
    metadata,
    sa.Column("call", sa.String, primary_key=True),
    sa.Column("salt", sa.String, nullable=False),
    sa.Column("digests", sa.JSON, nullable=False),
    sa.Column("changed", sa.DateTime(timezone=True), nullable=False),
)
