"""Explorations, and the files that they write."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_table(
        "explorations",
        sa.Column("position", sa.Integer),
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("owner", sa.Text, nullable=False),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("day", sa.Date, nullable=False),
        sa.Column("package_name", sa.Text, nullable=False),
        sa.Column("summary", sa.Text, nullable=False),
        sa.Column("body", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("position", name="pk_explorations"),
        sa.UniqueConstraint("id", name="uq_explorations_id"),
    )
    op.create_table(
        "exploration_files",
        sa.Column("exploration_id", sa.Text),
        sa.Column("path", sa.Text),
        sa.Column("data", sa.LargeBinary, nullable=False),
        sa.PrimaryKeyConstraint("exploration_id", "path", name="pk_exploration_files"),
        sa.ForeignKeyConstraint(
            ["exploration_id"], ["explorations.id"], name="fk_exploration_files_exploration_id", ondelete="CASCADE"
        ),
    )
