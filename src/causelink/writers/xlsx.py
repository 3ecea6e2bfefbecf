"""Excel workbooks. What exceeds one of Excel's limits goes on elsewhere in the workbook."""

import logging
import math
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from causelink.result import Result
from causelink.writers import cells
from causelink.writers.rows import all_columns, cell_value, result_rows

log = logging.getLogger(__name__)

OVERFLOW_SHEET = "long cells"
EXACT_DIGITS = 15
"""Excel rounds a whole number with more."""

_CONTINUED = f"… [whole on sheet '{OVERFLOW_SHEET}']"
_WIDTHS = {"id": 22, "source": 22, "cause": 45, "signal": 18, "effect": 45, "sentence": 90}
# Excel reads _x001B_ as the character that XML cannot hold, so text that looks so is escaped too.
_NEEDS_ESCAPE = re.compile(r"[\x01-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
_PIECE = cells.EXCEL_CELL_UNITS // len("_x001B_")


def write_xlsx(results: Iterable[Result], path: Path) -> None:
    columns = all_columns(results)
    kept = columns if len(columns) <= cells.EXCEL_COLUMNS else columns[: cells.EXCEL_COLUMNS - 1]
    rest = set(columns[len(kept) :])
    book = _Workbook(path.name)
    table = _Table(book, "relations", kept + ["meta.others"] * bool(rest))
    for result in results:
        for row in result_rows(result):
            others = [{name: row[name] for name in row if name in rest}] if rest else []
            table.append([row.get(name) for name in kept] + others)
    table.finish()
    book.save(path)


class _Workbook:
    def __init__(self, file_name: str) -> None:
        from openpyxl import Workbook

        self.workbook = Workbook(write_only=True)
        self.escape = cells.Escaper(file_name)
        self.overflow: _Table | None = None

    def cell(self, value: Any, table: "_Table", column: int) -> Any:
        from openpyxl.cell import WriteOnlyCell

        value = cell_value(value)
        if value is None or (isinstance(value, float) and not math.isfinite(value)):
            return None
        if isinstance(value, float) or (isinstance(value, int) and abs(value) < 10**EXACT_DIGITS):
            return value
        text = self.escape(str(value))
        if cells.utf16_length(_stored(text)) > cells.EXCEL_CELL_UNITS:
            self._spill(text, table, column)
            text = text[: _PIECE - len(_CONTINUED)] + _CONTINUED
        cell = WriteOnlyCell(table.sheet, _stored(text))
        cell.data_type = "s"  # openpyxl takes "=..." for a formula and "#N/A" for an error
        if cells.looks_like_formula(text):
            cell.quotePrefix = True  # so that it stays text when someone edits it
        return cell

    def save(self, path: Path) -> None:
        if self.overflow:
            self.overflow.finish()
            log.warning(
                "%s: some cells are too long for Excel. Each is whole on the sheet '%s'.",
                *(path.name, OVERFLOW_SHEET),
            )
        self.workbook.save(path)

    def _spill(self, text: str, table: "_Table", column: int) -> None:
        from openpyxl.utils import get_column_letter

        self.overflow = self.overflow or _Table(self, OVERFLOW_SHEET, ["sheet", "cell", "text"])
        place = [table.sheet.title, f"{get_column_letter(column)}{table.rows + 1}"]
        for start in range(0, len(text), _PIECE):
            self.overflow.append([*place, text[start : start + _PIECE]])


class _Table:
    """Rows under a header, on as many sheets as they need."""

    def __init__(self, book: _Workbook, title: str, columns: list[str]) -> None:
        self.book, self.title, self.columns = book, title, columns
        self.sheets = 0
        self._open_sheet()

    def append(self, values: Sequence[Any]) -> None:
        if self.rows == cells.EXCEL_ROWS:
            self.finish()
            self._open_sheet()
            log.warning("A sheet is full, so the rows go on in '%s'.", self.sheet.title)
        self.sheet.append(self._cells(values))
        self.rows += 1

    def finish(self) -> None:
        from openpyxl.utils import get_column_letter

        self.sheet.auto_filter.ref = f"A1:{get_column_letter(len(self.columns))}{self.rows}"

    def _open_sheet(self) -> None:
        from openpyxl.styles import Font
        from openpyxl.utils import get_column_letter

        self.sheets += 1
        self.rows = 0
        title = self.title if self.sheets == 1 else f"{self.title} {self.sheets}"
        self.sheet = self.book.workbook.create_sheet(title)
        self.sheet.freeze_panes = "A2"
        for number, name in enumerate(self.columns, 1):
            width = _WIDTHS.get(name, min(len(name), 36) + 5)
            self.sheet.column_dimensions[get_column_letter(number)].width = width
        header = self._cells(self.columns)
        for cell in header:
            cell.font = Font(name="Calibri", size=11, bold=True)
        self.sheet.append(header)
        self.rows = 1

    def _cells(self, values: Sequence[Any]) -> list[Any]:
        return [self.book.cell(value, self, number) for number, value in enumerate(values, 1)]


def _stored(text: str) -> str:
    return _NEEDS_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)
