"""What a benchmark finds, and how it is printed."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Figure:
    name: str
    value: str
    target: str = ""
    met: bool = True


def report(figures: Sequence[Figure]) -> int:
    """Print the figures as a Markdown table, and return the exit code."""
    print("| Figure | Measured | Target |\n|---|---|---|")
    for figure in figures:
        print(f"| {figure.name} | {figure.value} | {figure.target}{'' if figure.met else ' **MISSED**'} |")
    return 0 if all(figure.met for figure in figures) else 1
