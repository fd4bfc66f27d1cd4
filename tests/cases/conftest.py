import io
import tracemalloc
from pathlib import Path

import openpyxl
import pytest

from mobiletester.cases.case import CaseError


@pytest.fixture(scope="session")
def sample():
    return lambda name: (Path(__file__).parent / "testdata" / name).read_text(encoding="utf-8-sig")


@pytest.fixture(scope="session")
def xlsx():
    """The bytes of a workbook with these rows, after `change` has been at its sheet."""

    def save(rows, change=lambda sheet: None):
        book, file = openpyxl.Workbook(), io.BytesIO()
        for row in rows:
            book.active.append(row)
        change(book.active)
        book.save(file)
        return file.getvalue()

    return save


@pytest.fixture(scope="session")
def refused_cheaply():
    """Asserts that a reader refuses its input, and holds little memory on the way."""

    def check(message, read, *arguments):
        tracemalloc.start()
        try:
            with pytest.raises(CaseError, match=message):
                read(*arguments)
            assert tracemalloc.get_traced_memory()[1] < 60_000_000
        finally:
            tracemalloc.stop()

    return check
