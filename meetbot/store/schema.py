"""The tables. None has a picture, and only `people`, for `--per-person`, has a name."""

import sqlalchemy as sa

REVISION = "0006"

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
    sa.Column("per_person", sa.Boolean, nullable=False, server_default=sa.false()),
    sa.Column("owner", sa.String, index=True),
    sa.Column("held", sa.DateTime(timezone=True)),
    sa.Column("fingerprint", sa.String),
    *(sa.Column(n, sa.JSON, nullable=False, server_default="{}") for n in ("files", "facts")),
    *(sa.Column(n, sa.JSON, nullable=False, server_default="[]") for n in ("talk", "left_out")),
    sa.Column("presenter", sa.JSON(none_as_null=True)),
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
    sa.Column("sharing", sa.Boolean),
    *(sa.Column(name, sa.Integer) for name in ("cameras", "class_size", "lapsed")),
    *(
        sa.Column(n, sa.Integer, nullable=False, server_default="0")
        for n in ("watched", "unsettled")
    ),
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

people = sa.Table(
    "people",
    metadata,
    _meeting_key(),
    sa.Column("name", sa.String, primary_key=True),
    sa.Column("t", sa.Double, primary_key=True),
    *(sa.Column(name, sa.Double) for name in ("score", "engaged", "understanding")),
    sa.Column("seen", sa.Double, nullable=False, server_default="1"),
)

ratings = sa.Table(
    "ratings",
    metadata,
    _meeting_key(),
    sa.Column("nudge", sa.String, primary_key=True),
    sa.Column("helpful", sa.Boolean, nullable=False),
)

jobs = sa.Table(
    "jobs",
    metadata,
    sa.Column("id", sa.String, primary_key=True),
    sa.Column("owner", sa.String),
    *(sa.Column(name, sa.String, nullable=False) for name in ("title", "progress")),
    sa.Column("orders", sa.JSON, nullable=False),
    sa.Column("attempt", sa.Integer, nullable=False),
    sa.Column("ended", sa.Boolean, nullable=False),
    sa.Column("beat", sa.DateTime(timezone=True), nullable=False),
)

optouts = sa.Table(
    "optouts",
    metadata,
    sa.Column("call", sa.String, primary_key=True),
    sa.Column("salt", sa.String, nullable=False),
    sa.Column("digests", sa.JSON, nullable=False),
    sa.Column("changed", sa.DateTime(timezone=True), nullable=False),
)
