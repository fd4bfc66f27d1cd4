"""What changed between two views of the screen."""

import re
from difflib import SequenceMatcher

_REF = re.compile(r"\[e\d+\] ")
_WRAPPERS = ("list", "row", "group")
_CONTEXT_LINES = 2
# With less in common, a diff is harder to read than the screen itself.
_MIN_LIKENESS = 0.6


def changes(before: str, after: str) -> str | None:
    """A diff: `-` went, `+` came, `~` has a new ref. Empty if nothing changed, and None if most of the screen did."""
    old, new = before.split("\n"), after.split("\n")
    matcher = SequenceMatcher(None, list(map(_content, old)), list(map(_content, new)), autojunk=False)
    if matcher.ratio() < _MIN_LIKENESS:
        return None
    marked = []
    for kind, old_start, old_end, start, end in matcher.get_opcodes():
        went, came = old[old_start:old_end], new[start:end]
        if kind == "equal":
            marked += [("  " if a.strip() == b.strip() else "~ ") + b for a, b in zip(went, came, strict=True)]
        elif all(line.strip() in _WRAPPERS for line in (*went, *came)):  # A list with one row left is no list.
            marked += [f"  {line}" for line in came]
        else:
            marked += [f"- {line}" for line in went] + [f"+ {line}" for line in came]
    changed = [place for place, line in enumerate(marked) if not line.startswith(" ")]
    wanted = {near for place in changed for near in range(place - _CONTEXT_LINES, place + 1)}
    lines: list[str] = []
    for place, line in enumerate(marked):
        if place in wanted:
            lines += ["  ..."] * (bool(lines) and place - 1 not in wanted) + [line]
    return "\n".join(lines)


def _content(line: str) -> str:
    line = line.strip()
    return line[ref.end() :] if (ref := _REF.match(line)) else line
