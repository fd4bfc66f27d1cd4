"""An export's rows, grouped into cases, with an account of all that is left out."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePath

from mobiletester.cases.case import Case, CaseError, parse_case, parse_package
from mobiletester.cases.feature import read_feature
from mobiletester.cases.importer.cells import PICTURE, has_labels, plain_text, read_actions, read_list
from mobiletester.cases.importer.columns import STEP_ROLES, Role, find_columns
from mobiletester.cases.importer.script import Entry, Note, words, write_steps
from mobiletester.cases.importer.sheets import HEADER_WITHIN, Row, Sheet, read_sheets
from mobiletester.cases.source import collect, error_at

_NO_TEST = re.compile(r"pre-?\s?condition|test ?(set|plan|execution)|shared steps?", re.IGNORECASE)
_GHERKIN = re.compile(r"(Given|When|Scenario( Outline)?:|Feature:|Background:)\s.*\n\s*(When|Then|And) ", re.DOTALL)
_STEP_NUMBER = re.compile(r"(?:step\s*)?#?(\d{1,4})(?:\.0*|\))?", re.IGNORECASE)
_RESULT_ROLES = (Role.STEP_RESULT, Role.RESULT)


@dataclass(frozen=True, slots=True)
class LeftOut:
    line: int
    reason: str

    def __str__(self) -> str:
        return f"line {self.line}: {self.reason}"


@dataclass(frozen=True, slots=True)
class Imported:
    cases: list[Case]
    left_out: list[LeftOut]


def import_cases(name: str, content: bytes, package: str) -> Imported:
    """The cases of a CSV or XLSX file. It raises `CaseError` when there are none, or the rows cannot be trusted."""
    package, sheets = parse_package(package), read_sheets(name, content)
    readers = [_SheetReader(name, sheet, package, names_sheet=len(sheets) > 1) for sheet in sheets if sheet.rows]
    cases = collect(name, (case for reader in readers for case in reader.cases()))
    left_out = [entry for reader in readers for entry in sorted(reader.left_out, key=lambda entry: entry.line)]
    if not cases:
        reasons = "".join(f"\n{entry}" for entry in left_out[:10])
        raise error_at(name, None, f"It holds no test with steps{reasons}")
    return Imported(list(_named_apart(cases)), left_out)


def _named_apart(cases: list[Case]) -> Iterator[Case]:
    """History and recordings go by title, and exports repeat titles from one folder to the next."""
    seen: Counter[str] = Counter()
    for case in cases:
        seen[case.title] += 1
        yield case.model_copy(update={"name": f"{case.title} ({seen[case.title]})"}) if seen[case.title] > 1 else case


class _SheetReader:
    def __init__(self, name: str, sheet: Sheet, package: str, *, names_sheet: bool) -> None:
        self._name, self._sheet, self._package = name, sheet, package
        self._prefix = f"Sheet {sheet.title!r}: " if names_sheet else ""
        self._header = next((row for row in sheet.rows[:HEADER_WITHIN] if find_columns(row.cells)), sheet.rows[0])
        self._columns = find_columns(self._header.cells)
        self.left_out: list[LeftOut] = []

    def cases(self) -> Iterator[Case]:
        if self._sheet.hidden:
            self._note(self._header.line, "The sheet is hidden")
        elif not self._columns:
            found = ", ".join(filter(None, self._header.cells))[:200]
            cure = "Name the columns Title, Steps and Expected Result"
            self._note(self._header.line, f"No row names a column of steps and one more (found: {found}). {cure}")
        else:
            self._note_unread_columns()
            rows = list(self._body())
            self._find_number_column(rows)
            for group in self._groups(rows):
                try:
                    yield from self._cases_of(group)
                except CaseError as error:
                    for row in group:
                        self._note(row.line, f"{self._title(group)!r} is not imported: {error}")

    def _body(self) -> Iterator[Row]:
        for row in self._sheet.rows:
            if row.line < self._header.line:
                self._note(row.line, "It is above the header")
            elif row.line > self._header.line and find_columns(row.cells) == find_columns(self._header.cells):
                self._note(row.line, "It repeats the header")
            elif self._sheet.title is None and any(row.cells[len(self._header.cells) :]):
                cure = 'Put a cell that holds the separator in "quotes"'
                raise error_at(self._name, row.line, f"This row has more cells than the header. {cure}")
            elif row.line > self._header.line:
                yield row

    def _find_number_column(self, rows: list[Row]) -> None:
        """A column named Step holds the action in one export and its number in the next."""
        for column in list(self._columns.get(Role.ACTION, ())):
            if (cells := [cell for row in rows if (cell := _cell(row, column))]) and all(
                map(_STEP_NUMBER.fullmatch, cells)
            ):
                self._columns[Role.ACTION].remove(column)
                self._columns.setdefault(Role.NUMBER, []).append(column)

    def _groups(self, rows: list[Row]) -> list[list[Row]]:
        groups: list[list[Row]] = []
        by_id: dict[str, list[Row]] = {}
        for row in rows:
            case_id, title = self._value([row], Role.ID), self._value([row], Role.TITLE)
            group = by_id.get(case_id) if case_id else groups[-1] if groups else None
            if group is None or (title and self._starts_another(row, group[0], has_id=bool(case_id))):
                groups.append(group := [])
                by_id[case_id] = group
            group.append(row)
        return groups

    def _starts_another(self, row: Row, first: Row, *, has_id: bool) -> bool:
        """Whether a row with a title is another case, since some tools repeat the title on each step."""
        if any(self._value([row], role) not in ("", self._value([first], role)) for role in (Role.TITLE, Role.FOLDER)):
            return True
        numbers = [
            item.number for item in read_list(self._value([row], Role.SCRIPT) or self._value([row], Role.ACTION))
        ]
        return not has_id and (numbers[:1] == [1] or self._number(row) == 1)

    def _cases_of(self, rows: list[Row]) -> list[Case]:
        if self._value(rows, Role.IS_FOLDER).lower() in ("1", "true"):
            raise CaseError("It is a folder")
        if _NO_TEST.fullmatch(issue_type := self._value(rows[:1], Role.ISSUE_TYPE)):
            raise CaseError(f"It is a {issue_type}, not a test")
        filled = [
            (role, column)
            for role in STEP_ROLES
            for column in self._columns.get(role, ())
            if any(_text(row, column) for row in rows)
        ]
        if not filled:
            raise CaseError("It has no steps")
        # A cell that pairs steps with their results says more than the lists that repeat it.
        role, column = max(filled, key=lambda found: has_labels(_text(rows[0], found[1])))
        notes: list[tuple[int, str]] = []
        scripts = self._scripts(rows, role, column, lambda line, reason: notes.append((line, reason)))
        labels = re.split(r"[,;\n]", ",".join(cell for row in rows for cell in self._cells(row, Role.TAGS)))
        tags = [self._value(rows, Role.ID), self._value(rows, Role.FOLDER).strip("/"), *labels]
        cases = [
            parse_case({"goal": goal, "packageName": self._package, "steps": steps, "tags": tags})
            for goal, steps in scripts
        ]
        for line, reason in dict.fromkeys([*notes, *self._unused(rows, cases)]):
            self._note(line, reason)
        return cases

    def _scripts(self, rows: list[Row], role: Role, column: int, note: Note) -> list[tuple[str, list[str]]]:
        """Goals with their steps: one, unless a Gherkin outline makes several."""
        title, cells = self._title(rows), list(dict.fromkeys(filter(None, (_text(row, column) for row in rows))))
        if role is Role.GHERKIN or (len(rows) == 1 and _GHERKIN.match(cells[0])):
            results = [item for row in rows for cell in self._cells(row, *_RESULT_ROLES) for item in read_list(cell)]
            checks = [f"Expect: {item.text}" for item in results if item.text]
            scenarios = collect(title, read_feature("its Gherkin", _as_feature("\n".join(cells), title), self._package))
            return [(case.title, [*case.steps, *checks]) for case in scenarios]
        entries = [
            Entry(
                row.line,
                self._number(row),
                _text(row, column),
                "\n".join(dict.fromkeys(self._cells(row, Role.DATA))),
                tuple(self._cells(row, Role.STEP_RESULT)),
                tuple(self._cells(row, Role.RESULT)),
            )
            for row in rows
        ]
        return [(title, write_steps(entries, line_is_step=role is Role.SCRIPT, note=note))]

    def _unused(self, rows: list[Row], cases: list[Case]) -> Iterator[tuple[int, str]]:
        imported = set(re.findall(r"\w+", words(" ".join(step for case in cases for step in case.steps))))
        for role in (Role.PRECONDITION, Role.POSTCONDITION):
            if condition := self._value(rows, role):
                yield (
                    rows[0].line,
                    f"The {role.name.lower()} {condition!r} is not a step. Add steps if the test needs it",
                )
        for row in rows:
            read = [
                column for role in (*STEP_ROLES, *_RESULT_ROLES, Role.DATA) for column in self._columns.get(role, ())
            ]
            if any(PICTURE.search(_cell(row, column)) for column in read):
                yield row.line, "A picture is left out. Say in words what it shows"
            elif row is not rows[0] and not any(_cell(row, column) for column in read):
                yield row.line, "It has no step, test data or expected result"
            scripts = self._cells(row, *STEP_ROLES)
            for text in scripts if len(scripts) > 1 or row is not rows[0] else ():
                said = " ".join(item.text for item in read_actions(text, line_is_step=False))
                if not set(re.findall(r"\w+", words(said))) <= imported and not _GHERKIN.match(text):
                    yield row.line, f"Another column of steps was read in place of {text[:80]!r}"

    def _note_unread_columns(self) -> None:
        """An unknown name for the expected results would give tests that check nothing."""
        read = {column for columns in self._columns.values() for column in columns}
        has_results = self._columns.keys() & {*_RESULT_ROLES, Role.GHERKIN}
        unread = [
            name
            for column, name in enumerate(self._header.cells)
            if name and column not in read and (not has_results or re.search(r"expect|data", name, re.IGNORECASE))
        ]
        if unread:
            cure = "If one holds results or data, name it Expected Result or Test Data"
            self._note(self._header.line, f"These columns are not read: {', '.join(unread)}. {cure}")

    def _title(self, rows: list[Row]) -> str:
        title = self._value(rows, Role.TITLE) or self._value(rows, Role.ID) or PurePath(self._name).stem
        return " ".join(title.split())

    def _number(self, row: Row) -> int | None:
        return int(number[1]) if (number := _STEP_NUMBER.fullmatch(self._value([row], Role.NUMBER))) else None

    def _value(self, rows: list[Row], role: Role) -> str:
        return next((cell for row in rows for cell in self._cells(row, role)), "")

    def _cells(self, row: Row, *roles: Role) -> list[str]:
        columns = ((role, column) for role in roles for column in self._columns.get(role, ()))
        return [text for role, column in columns if (text := plain_text(_cell(row, column), is_data=role is Role.DATA))]

    def _note(self, line: int, reason: str) -> None:
        self.left_out.append(LeftOut(line, self._prefix + reason))


def _as_feature(cell: str, title: str) -> str:
    """A cell may hold a whole feature, a scenario, or bare steps."""
    if re.search(r"^\s*(Feature:|# ?language:)", cell, re.MULTILINE):
        return cell
    has_heading = re.search(r"^\s*Scenario( Outline)?:", cell, re.MULTILINE)
    return f"Feature: {title}\n{'' if has_heading else 'Scenario:'}\n{cell}"


def _cell(row: Row, column: int) -> str:
    return row.cells[column] if column < len(row.cells) else ""


def _text(row: Row, column: int) -> str:
    return plain_text(_cell(row, column))
