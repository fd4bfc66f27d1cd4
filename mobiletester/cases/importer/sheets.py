"""A CSV or XLSX file as rows of text, each with its line."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import datetime, time
from itertools import islice

from mobiletester.cases.case import CaseError
from mobiletester.cases.importer.columns import find_columns
from mobiletester.cases.source import decode, error_at

HEADER_WITHIN = 50
_MAX_UNPACKED = 100_000_000
_MAX_ROWS = 1_048_576  # Excel's own limit
_MAX_COLUMNS = 256


@dataclass(frozen=True, slots=True)
class Row:
    line: int
    cells: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Sheet:
    rows: list[Row]
    """Those that are not blank."""
    title: str | None = None
    """None for a CSV file."""
    hidden: bool = False


def read_sheets(name: str, content: bytes) -> list[Sheet]:
    """The content decides the format, because tools give CSV files the name .xls and the other way round."""
    if content.startswith(b"PK\x03\x04"):
        return _workbook(name, content)
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise error_at(name, None, "This is an old .xls file, or one with a password. Save it as a plain .xlsx")
    text = decode(name, content)
    delimiter = max(",;\t|", key=lambda delimiter: _known_columns(name, text, delimiter))
    return [Sheet(list(_csv_rows(name, text, delimiter)))]


def _known_columns(name: str, text: str, delimiter: str) -> int:
    """The right delimiter is the one that reveals a header. Counting them misleads, since steps are full of commas."""
    with suppress(CaseError):
        for row in islice(_csv_rows(name, text, delimiter, strict=False), HEADER_WITHIN):
            if columns := find_columns(row.cells):
                return len(columns)
    return 0


def _csv_rows(name: str, text: str, delimiter: str, *, strict: bool = True) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=strict)
    line = 1
    try:
        for cells in reader:
            if any(map(str.strip, cells)):
                yield Row(line, tuple(cell.strip() for cell in cells))
            line = reader.line_num + 1
    except csv.Error as error:
        cure = 'A cell that starts with " must end with one, and have each " inside it doubled'
        raise error_at(name, line, f"This row is not valid CSV: {error}. {cure}") from None


def _workbook(name: str, content: bytes) -> list[Sheet]:
    import openpyxl  # It takes a quarter of a second, which only this command should pay.

    try:
        if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).infolist()) > _MAX_UNPACKED:
            raise ValueError(f"it unpacks to more than {_MAX_UNPACKED // 10**6} MB")
        sheets = []
        # It warns of styles and extensions that it drops, none of which hold text.
        with (
            warnings.catch_warnings(action="ignore"),
            closing(openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)) as book,
        ):
            for sheet in book.worksheets:
                sheet.reset_dimensions()  # Exporters often state a size of one cell.
                rows = (
                    Row(line, tuple(_shown(cell.value, cell.number_format) for cell in cells[:_MAX_COLUMNS]))
                    for line, cells in enumerate(islice(sheet.iter_rows(), _MAX_ROWS), 1)
                )
                sheets.append(
                    Sheet([row for row in rows if any(row.cells)], sheet.title, sheet.sheet_state != "visible")
                )
    except Exception as error:  # A damaged workbook makes openpyxl raise nearly anything.
        raise error_at(name, None, f"This is no readable .xlsx file ({error}). Export it again, or as CSV") from None
    return sheets


def _shown(value: object, number_format: str | None) -> str:
    """The cell as its author sees it, since that is what a tester would type."""
    if isinstance(value, datetime):
        return str(value.date() if value.time() == time() else value)
    if isinstance(value, bool):
        return str(value).lower()
    if not isinstance(value, int | float):
        return re.sub(r"(_x000D_|\r)\n?", "\n", "" if value is None else str(value)).strip()
    if digits := re.fullmatch(r"(0+)(?:\.(0+))?(%?)", number_format or ""):
        places = len(digits[2] or "")
        width = len(digits[1]) + (places and places + 1)
        return f"{value * (100 if digits[3] else 1):0{width}.{places}f}{digits[3]}"
    return str(value) if isinstance(value, int) else f"{value:.15g}"
