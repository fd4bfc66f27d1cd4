"""Runs with their events and screenshots, saved cases and the conversation."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "runs",
        sa.Column("position", sa.Integer),
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("owner", sa.Text, nullable=False),
        sa.Column("status", sa.Text, nullable=False, index=True),
        sa.Column("day", sa.Date, nullable=False, index=True),
        sa.Column("package_name", sa.Text, nullable=False),
        sa.Column("title", sa.Text, nullable=False),
        sa.Column("tags", sa.Text, nullable=False),
        sa.Column("suite", sa.Text, index=True),
        sa.Column("device", sa.Text),
        sa.Column("flaky", sa.Boolean, nullable=False),
        sa.Column("seconds", sa.Float),
        sa.Column("cost_usd", sa.Float, nullable=False),
        sa.Column("summary", sa.Text, nullable=False),
        sa.Column("job", sa.Text),
        sa.PrimaryKeyConstraint("position", name="pk_runs"),
        sa.UniqueConstraint("id", name="uq_runs_id"),
    )
    for table, content, kind in (("events", "body", sa.Text()), ("screenshots", "jpeg", sa.LargeBinary())):
        op.create_table(
            table,
            sa.Column("run_id", sa.Text),
            sa.Column("number", sa.Integer),
            sa.Column(content, kind, nullable=False),
            sa.PrimaryKeyConstraint("run_id", "number", name=f"pk_{table}"),
            sa.ForeignKeyConstraint(["run_id"], ["runs.id"], name=f"fk_{table}_run_id", ondelete="CASCADE"),
        )
    op.create_table(
        "cases",
        sa.Column("position", sa.Integer),
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("body", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("position", name="pk_cases"),
        sa.UniqueConstraint("id", name="uq_cases_id"),
    )
    op.create_table(
        "conversations",
        sa.Column("id", sa.Text),
        sa.Column("body", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_conversations"),
    )
