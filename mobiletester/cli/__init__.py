"""The command line: a thin way in to `mobiletester.runs`."""

from mobiletester.cli.commands import app


def main() -> None:
    app(prog_name="mobiletester")
