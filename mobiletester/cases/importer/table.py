"""A sheet with its header found: what each cell means, and which rows make a case."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from mobiletester.cases.importer.cells import plain_text, read_list
from mobiletester.cases.importer.columns import HEADER_WITHIN, RESULT_ROLES, STEP_ROLES, Role, find_columns
from mobiletester.cases.importer.script import Note
from mobiletester.cases.importer.sheet import Row, Sheet
from mobiletester.cases.source import error_at

_STEP_NUMBER = re.compile(r"(?:step\s*)?#?(\d{1,4})(?:\.0*|\))?", re.IGNORECASE)


class Table:
    def __init__(self, name: str, sheet: Sheet, note: Note) -> None:
        self._name, self._sheet, self._note = name, sheet, note
        # A cover block or the upper row of a two-row header may name a few columns too.
        self._header = max(sheet.rows[:HEADER_WITHIN], key=lambda row: len(find_columns(row.cells)))
        self._columns = find_columns(self._header.cells)

    def groups(self) -> list[list[Row]]:
        """The rows of each case. Every other row is noted."""
        if self._sheet.hidden:
            self._note(self._header.line, "The sheet is hidden")
            return []
        if not self._columns:
            self._note_no_header()
            return []
        self._note_unread_columns()
        rows = list(self._body())
        self._find_number_column(rows)
        groups: list[list[Row]] = []
        by_id: dict[str, list[Row]] = {}
        for row in rows:
            case_id = unicodedata.normalize("NFKC", self.value([row], Role.ID)).casefold()
            group = by_id.get(case_id) if case_id else groups[-1] if groups else None
            if group is None or self._starts_another(row, group[0], has_id=bool(case_id)):
                groups.append(group := [])
                by_id[case_id] = group
            group.append(row)
        return [self._merged_once(group) for group in groups]

    def columns(self, *roles: Role) -> list[int]:
        return [column for role in roles for column in self._columns.get(role, ())]

    def cells(self, row: Row, *roles: Role) -> list[str]:
        texts = (plain_text(row.cell(at), is_data=role is Role.DATA) for role in roles for at in self.columns(role))
        return list(filter(None, texts))

    def value(self, rows: list[Row], role: Role) -> str:
        return next((cell for row in rows for cell in self.cells(row, role)), "")

    def number(self, row: Row) -> int | None:
        return int(number[1]) if (number := _STEP_NUMBER.fullmatch(self.value([row], Role.NUMBER))) else None

    def _body(self) -> Iterator[Row]:
        for row in self._sheet.rows:
            if row.line < self._header.line:
                self._note(row.line, "It is above the header")
            elif row is self._header:
                continue
            elif (columns := find_columns(row.cells)) == self._columns:
                self._note(row.line, "It repeats the header")
            elif len(columns) > 2:
                cause = f"This is a header with other columns than that of line {self._header.line}"
                raise error_at(self._name, row.line, f"{cause}. Give each table a sheet or a file of its own")
            elif self._sheet.title is None and any(row.cells[len(self._header.cells) :]):
                cure = 'Put a cell that holds the separator in "quotes"'
                raise error_at(self._name, row.line, f"This row has more cells than the header. {cure}")
            else:
                yield row

    def _find_number_column(self, rows: list[Row]) -> None:
        """A column named Step holds the action in one export and its number in the next."""
        for column in self.columns(Role.ACTION):
            cells = [row.cell(column) for row in rows if row.cell(column)]
            if cells and all(map(_STEP_NUMBER.fullmatch, cells)):
                self._columns[Role.ACTION].remove(column)
                self._columns.setdefault(Role.NUMBER, []).append(column)

    def _starts_another(self, row: Row, first: Row, *, has_id: bool) -> bool:
        """A title need not mean another case, since some tools repeat it on each step."""
        if not self.value([row], Role.TITLE) or row.merged.intersection(self.columns(Role.TITLE)):
            return False
        if any(self.value([row], role) not in ("", self.value([first], role)) for role in (Role.TITLE, Role.FOLDER)):
            return True
        if has_id:
            return False
        items = read_list(self.value([row], Role.SCRIPT) or self.value([row], Role.ACTION))
        return self.number(row) == 1 or [item.number for item in items[:1]] == [1]

    def _merged_once(self, rows: list[Row]) -> list[Row]:
        """A cell merged down several steps counts once: an action at the first, and a result after the last."""
        actions, results = set(self.columns(*STEP_ROLES)), set(self.columns(*RESULT_ROLES))
        copies: list[set[int]] = [set() for _ in rows]
        for index, (_, row) in enumerate(pairwise(rows)):
            copies[index] |= results & row.merged
            copies[index + 1] |= actions & row.merged
            if not any(map(row.cell, actions - row.merged)):
                copies[index + 1] |= row.merged.intersection(self.columns(Role.DATA))
        return [
            replace(row, cells=tuple("" if at in blank else cell for at, cell in enumerate(row.cells)))
            if blank
            else row
            for row, blank in zip(rows, copies, strict=True)
        ]

    def _note_no_header(self) -> None:
        widest = max(self._sheet.rows[:HEADER_WITHIN], key=lambda row: sum(map(bool, row.cells)))
        found = ", ".join(filter(None, widest.cells))[:200]
        cure = "Name the columns Title, Steps and Expected Result"
        self._note(widest.line, f"No row names a column of steps and one more (found: {found}). {cure}")

    def _note_unread_columns(self) -> None:
        """An unknown name for the expected results would give tests that check nothing."""
        read = set(self.columns(*Role))
        unread = [name for column, name in enumerate(self._header.cells) if name and column not in read]
        if self.columns(*RESULT_ROLES):
            unread = [name for name in unread if re.search(r"expect|data", name, re.IGNORECASE)]
        if unread:
            cure = "If one holds results or data, name it Expected Result or Test Data"
            self._note(self._header.line, f"These columns are not read: {', '.join(unread)}. {cure}")
