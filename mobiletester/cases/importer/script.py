"""The steps of one case, from its cells of actions, test data and expected results."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from mobiletester.cases.importer.cells import Item, read_actions, read_list

_TYPES = re.compile(r"\b(enter|type|input|fill|search)", re.IGNORECASE)
_WRAPPED = re.compile(r'"(.*)"', re.DOTALL)

Note = Callable[[int, str], None]
"""Hears of what was left out: the line and the reason."""


@dataclass(frozen=True, slots=True)
class Entry:
    """What one row says about the steps."""

    line: int
    number: int | None
    actions: str
    data: str
    step_results: tuple[str, ...]
    results: tuple[str, ...]


@dataclass(slots=True)
class _Step:
    number: int
    action: str
    data: list[str] = field(default_factory=list)
    results: dict[str, str] = field(default_factory=dict)
    """By their `_words`, since columns repeat one another."""

    def lines(self) -> Iterator[str]:
        if self.action and self.data:
            data = "\n".join(self.data)
            quoted = data if _WRAPPED.fullmatch(data) else f"“{data}”" if '"' in data else f'"{data}"'
            yield f"{self.number}. {self.action} (test data: {quoted})"
        elif self.action:
            yield f"{self.number}. {self.action}"
        yield from (f"{self.number}. Expect: {result}" for result in self.results.values())


def write_steps(entries: Sequence[Entry], *, line_is_step: bool, note: Note) -> list[str]:
    rows = [read_actions(entry.actions, line_is_step=line_is_step) for entry in entries]
    steps: list[_Step] = []
    overall: list[Item] = []
    has_step_results = any(entry.step_results for entry in entries)
    for entry, items, numbers in zip(entries, rows, _numbers(entries, rows), strict=True):
        # Qase puts each item of its three lists in quotes.
        is_wrapped = bool(items) and all(item.number and _WRAPPED.fullmatch(item.text) for item in items)
        unwrap = _unwrapped if is_wrapped else list
        own = [
            _Step(number, item.text, results={_words(result): result for result in item.results if result})
            for number, item in zip(numbers, unwrap(items), strict=True)
        ]
        steps += own
        if not steps and any((*entry.step_results, *entry.results)):
            steps.append(_Step(entry.number or 1, ""))
        labels = [item.number or step.number for item, step in zip(items, own, strict=True)]
        by_number = dict(zip(labels, own, strict=True)) if len(own) > 1 else {}
        highest = max([1, *labels, *(step.number for step in steps[-1:])])
        for cell in entry.step_results:
            _add_results(unwrap(read_list(cell, highest=highest)), by_number, steps)
        for cell in entry.results:
            results = read_list(cell, highest=highest)
            if has_step_results:
                overall += results  # Beside the results of single steps, this is the result of the whole case.
            else:
                # A list of one says nothing about step 1.
                _add_results(results, {} if [item.number for item in results] == [1] else by_number, steps)
        data = read_list(entry.data, highest=highest) if by_number or is_wrapped else [Item(None, entry.data)]
        for item in unwrap(data):
            for unplaced in _add_data(item, by_number, own or steps[-1:]):
                note(entry.line, f"It is not clear which step takes the test data {unplaced!r}. Write it into its step")
    # A numbered list there may be a copy of the steps' results.
    stated = {result for step in steps for result in step.results}
    _add_results([item for item in overall if not (item.number and _words(item.text) in stated)], {}, steps)
    return [line for step in steps for line in step.lines()]


def _words(text: str) -> str:
    """The text as it is compared with a copy in another column."""
    return " ".join(text.casefold().split())


def _numbers(entries: Sequence[Entry], rows: list[list[Item]]) -> list[list[int]]:
    """The author's numbers. Where the lists of several rows each start again, a row is a step, as its tool shows it."""
    numbers, last = [], 0
    for entry, items in zip(entries, rows, strict=True):
        own = []
        for index, item in enumerate(items):
            # A line that introduces a list must not take the number of its first item.
            leads_in = index + 1 < len(items) and items[index + 1].number == last + 1
            last = entry.number or item.number or last + (not leads_in)
            own.append(last)
        numbers.append(own)
    filled = [own for own in numbers if own]
    if any(entry.number for entry in entries) or all(one[-1] < other[0] for one, other in pairwise(filled)):
        return numbers
    for position, own in enumerate(filled, 1):
        own[:] = [position] * len(own)
    return numbers


def _add_results(results: list[Item], by_number: dict[int, _Step], steps: list[_Step]) -> None:
    for result in results:
        if result.text:
            by_number.get(result.number or -1, steps[-1]).results.setdefault(_words(result.text), result.text)


def _add_data(data: Item, by_number: dict[int, _Step], steps: list[_Step]) -> Iterator[str]:
    """Join the data to its action, and yield what has no one action."""
    steps = [step for step in ([by_number[data.number]] if data.number in by_number else steps) if step.action]
    typing = [step for step in steps if _TYPES.search(step.action)]
    for line in data.text.splitlines():
        name = re.match(r"(\w[\w ]*)[:=]", line)
        named = [step for step in typing if name and _words(name[1]) in _words(step.action)]
        if takers := next((found for found in (steps, named, typing) if len(found) == 1), None):
            takers[0].data.append(line)
        else:
            yield line


def _unwrapped(items: Sequence[Item]) -> list[Item]:
    return [
        replace(item, text=inner[1].replace('\\"', '"').strip()) if (inner := _WRAPPED.fullmatch(item.text)) else item
        for item in items
    ]
