"""Excel workbooks."""

import datetime
import io
import math
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from itertools import count, islice
from typing import Any

import openpyxl

from causelink.errors import InputError
from causelink.readers.header import SEARCHED_ROWS, Header, filled, find_header, likely_header
from causelink.readers.limits import check_zip
from causelink.readers.options import ReadOptions
from causelink.readers.rows import Row, as_text, column_key, listed, missing_column

EXCEL_ROWS = 1_048_576

# How Excel stores the characters that XML cannot hold. openpyxl leaves them as they are.
_ESCAPE = re.compile(r"_x(00[01][0-9A-F]|005F|FFF[EF])_")


class _Formula(str):
    """A formula whose result was not saved, because no spreadsheet program has opened the file."""


def xlsx_rows(data: bytes, source: str, options: ReadOptions) -> Iterator[Row]:
    """The rows under the header of one sheet, by their numbers there."""
    check_zip(data, source)
    book = _Workbook(data, source)
    sheet, header_index = _choose_sheet(book, options)
    rows = islice(enumerate(book.rows(sheet), 1), header_index, None)
    header = Header.of(next(rows)[1], options, f"{source}, sheet '{sheet}'")
    text_column = header.names[header.text_index]
    for number, cells in rows:
        if not header.holds_data(cells):
            continue
        row = header.named(cells, None)
        if isinstance(row[text_column], _Formula):
            problem = "its text is a formula whose result was not saved"
            remedy = "Open the file in a spreadsheet program and save it again"
            yield number, InputError(f"{source}, row {number}: {problem}. {remedy}.")
        else:
            row = {name: str(v) if isinstance(v, _Formula) else v for name, v in row.items()}
            yield number, row | {text_column: as_text(row[text_column])}


class _Workbook:
    """openpyxl gives formulas or their results, so a file with formulas is read twice in step."""

    def __init__(self, data: bytes, source: str) -> None:
        self.data, self.source = data, source
        self.formulas = self._load(data_only=False)

    @cached_property
    def results(self) -> Any:
        return self._load(data_only=True)

    def rows(self, sheet: str) -> Iterator[list[Any]]:
        results, read = None, 0
        for index, cells in enumerate(self._cells(self.formulas[sheet])):
            saved = cells
            if any(cell.data_type == "f" for cell in cells):
                results = results or self._cells(self.results[sheet])
                saved, read = next(islice(results, index - read, None)), index + 1
            yield [_value(cell, result) for cell, result in zip(cells, saved, strict=True)]

    def _load(self, *, data_only: bool) -> Any:
        with self._parsing():
            return openpyxl.load_workbook(
                io.BytesIO(self.data), read_only=True, data_only=data_only, keep_links=False
            )

    def _cells(self, sheet: Any) -> Iterator[tuple[Any, ...]]:
        sheet.reset_dimensions()  # many programs state them wrongly
        rows = sheet.iter_rows()
        for number in count(1):
            with self._parsing():
                if (cells := next(rows, None)) is None:
                    return
                if number > EXCEL_ROWS:
                    raise ValueError("more rows than a sheet can have")
            yield cells

    @contextmanager
    def _parsing(self) -> Iterator[None]:
        """openpyxl warns of features that it skips, and raises any error at a damaged file."""
        try:
            with warnings.catch_warnings(action="ignore"):
                yield
        except Exception as error:
            raise InputError(
                f"{self.source}: it is damaged, or not an Excel workbook ({str(error)[:100]}). "
                "Open it and save it again as .xlsx."
            ) from None


def _choose_sheet(book: _Workbook, options: ReadOptions) -> tuple[str, int]:
    """The sheet to read, and how many rows stand above its header."""
    states = {sheet.title: sheet.sheet_state for sheet in book.formulas.worksheets}
    names = list(states) if options.sheet is None else [_named(options.sheet, list(states), book)]
    tops = {name: list(islice(book.rows(name), SEARCHED_ROWS)) for name in names}
    found = {
        name: index
        for name, top in tops.items()
        if (index := find_header(top, options.text_column)) is not None
    }
    fitting = [name for name in found if states[name] == "visible"] or list(found)
    if len(fitting) == 1:
        return fitting[0], found[fitting[0]]
    columns = {
        name: list(map(as_text, filled(top[found[name]]))) if name in found else likely_header(top)
        for name, top in tops.items()
    }
    if len(names) == 1:
        where = f"{book.source}, sheet '{names[0]}'"
        raise missing_column(options.text_column, columns[names[0]], where, "--text-column")
    sheets = "; ".join(f"sheet '{name}': {listed(columns[name])}" for name in fitting or names)
    raise InputError(
        f"{book.source}: {'more than one' if fitting else 'no'} sheet has a column "
        f"'{options.text_column}' (found: {sheets or 'none'}). "
        f"Name the right one with {'--sheet' if fitting else '--text-column'}."
    )


def _named(wanted: str, names: list[str], book: _Workbook) -> str:
    loosely = {column_key(name): name for name in names}
    by_number = {str(number): name for number, name in enumerate(names, 1)}
    if name := wanted if wanted in names else (by_number | loosely).get(column_key(wanted)):
        return name
    raise InputError(
        f"{book.source}: no sheet '{wanted}' (found: {listed(names)}). "
        "Name the right one with --sheet."
    )


def _value(cell: Any, result: Any) -> Any:
    """A cell as JSON can hold it. Dates and times are written as in ISO 8601."""
    match result.value:
        case None if cell.data_type == "f" and result.data_type != "str":
            return _Formula(getattr(cell.value, "text", cell.value))
        case str(text):
            return _ESCAPE.sub(lambda match: chr(int(match[1], 16)), text)
        case datetime.date() | datetime.time() as moment:
            return moment.isoformat().removesuffix("T00:00:00")
        case datetime.timedelta() as duration:
            minutes, seconds = divmod(abs(round(duration.total_seconds())), 60)
            return f"{'-' * (duration.days < 0)}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
        case float(number) if not math.isfinite(number):
            return None
        case other:
            return other
