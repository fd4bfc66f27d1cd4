"""The current schema. A change here needs a migration, and a test checks that the two match."""

from sqlalchemy import Boolean, Column, Date, Float, ForeignKey, Integer, LargeBinary, MetaData, Table, Text

metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_name)s",
        "ix": "ix_%(table_name)s_%(column_0_name)s",
    }
)

# The events are the source of truth. This row summarizes them for lists and figures.
runs = Table(
    "runs",
    metadata,
    Column("position", Integer, primary_key=True),
    Column("id", Text, nullable=False, unique=True),
    Column("owner", Text, nullable=False),
    Column("status", Text, nullable=False, index=True),
    Column("day", Date, nullable=False, index=True),
    Column("package_name", Text, nullable=False),
    Column("title", Text, nullable=False),
    Column("tags", Text, nullable=False),
    Column("suite", Text, index=True),
    Column("device", Text),
    Column("flaky", Boolean, nullable=False),
    Column("seconds", Float),
    Column("cost_usd", Float, nullable=False),
    Column("summary", Text, nullable=False),
    Column("job", Text),  # until the run has ended
    Column("case_id", Text, index=True),  # null for a run from before ids, until a case of its title claims it
    Column("words", Text, nullable=False, server_default=""),  # what a search looks in, casefolded
)

events = Table(
    "events",
    metadata,
    Column("run_id", ForeignKey("runs.id", ondelete="CASCADE"), primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("body", Text, nullable=False),
)

# A screenshot or an attachment, under the number of its event. Of a large one, `data` is the first chunk.
files = Table(
    "files",
    metadata,
    Column("run_id", ForeignKey("runs.id", ondelete="CASCADE"), primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("data", LargeBinary, nullable=False),
)

file_chunks = Table(
    "file_chunks",
    metadata,
    Column("run_id", ForeignKey("runs.id", ondelete="CASCADE"), primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("start", Integer, primary_key=True),  # in bytes from the start of the file
    Column("data", LargeBinary, nullable=False),
)

cases = Table(
    "cases",
    metadata,
    Column("position", Integer, primary_key=True),
    Column("id", Text, nullable=False, unique=True),
    Column("body", Text, nullable=False),
    Column("version", Integer, nullable=False, server_default="1"),
    Column("deleted_on", Date),
)

# What a saved case was before each change.
case_versions = Table(
    "case_versions",
    metadata,
    Column("case_id", ForeignKey("cases.id", ondelete="CASCADE"), primary_key=True),
    Column("version", Integer, primary_key=True),
    Column("body", Text, nullable=False),
)

shared_steps = Table(
    "shared_steps",
    metadata,
    Column("id", Text, primary_key=True),
    Column("name", Text, nullable=False, unique=True),
    Column("body", Text, nullable=False),
)

# A row for each of the agent's options that was saved from the dashboard.
saved_settings = Table(
    "saved_settings",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", Text, nullable=False),
)

conversations = Table(
    "conversations",
    metadata,
    Column("id", Text, primary_key=True),
    Column("body", Text, nullable=False),
)

explorations = Table(
    "explorations",
    metadata,
    Column("position", Integer, primary_key=True),
    Column("id", Text, nullable=False, unique=True),
    Column("owner", Text, nullable=False),
    Column("status", Text, nullable=False),
    Column("day", Date, nullable=False),
    Column("package_name", Text, nullable=False),
    Column("summary", Text, nullable=False),
    Column("body", Text, nullable=False),
)

# A screen's picture, a written case or a recording.
exploration_files = Table(
    "exploration_files",
    metadata,
    Column("exploration_id", ForeignKey("explorations.id", ondelete="CASCADE"), primary_key=True),
    Column("path", Text, primary_key=True),
    Column("data", LargeBinary, nullable=False),
)
