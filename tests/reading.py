"""Builders that the tests of readers share."""

import io

import openpyxl

from causelink import Document
from causelink.readers.inputs import ReadOptions, read_source


def read(path, contents, **options):
    """Save a file and read it. Errors come back as their messages."""
    path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
    items = read_source(str(path), ReadOptions(**options))
    return [item if isinstance(item, Document) else str(item) for item in items]


def texts(items):
    return [item.text for item in items]


def workbook(hidden=(), **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
        for row in rows:
            sheet.append(row)
    book.save(saved := io.BytesIO())
    return saved.getvalue()
