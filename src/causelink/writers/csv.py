"""CSV and TSV that open correctly in a spreadsheet program."""

import csv
import logging
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from causelink.result import Result
from causelink.writers import cells
from causelink.writers.rows import all_columns, cell_value, result_rows

log = logging.getLogger(__name__)

_NEGATIVE_NUMBER = re.compile(r"-(?:0|[1-9][0-9]{0,14})(?:\.[0-9]+)?")  # as a CSV input gives it


def write_csv(results: Iterable[Result], path: Path) -> None:
    _write(results, path, ",")


def write_tsv(results: Iterable[Result], path: Path) -> None:
    _write(results, path, "\t")


def _write(results: Iterable[Result], path: Path, delimiter: str) -> None:
    columns = all_columns(results)
    escape = cells.Escaper(path.name)
    count, longest = 1, 0

    def cell(value: Any) -> Any:
        nonlocal longest
        if not isinstance(value := cell_value(value), str):
            return value
        if cells.looks_like_formula(value) and not _NEGATIVE_NUMBER.fullmatch(value):
            value = f"'{value}"
        longest = max(longest, cells.utf16_length(value))
        return escape(value)

    # Without the byte order mark, Excel takes the file for the system's own code page.
    with path.open("w", encoding="utf-8-sig", newline="") as out:
        writer = csv.writer(out, delimiter=delimiter)
        writer.writerow(map(cell, columns))
        for result in results:
            for row in result_rows(result):
                writer.writerow(cell(row.get(name)) for name in columns)
                count += 1
    if count > cells.EXCEL_ROWS or longest > cells.EXCEL_CELL_UNITS:
        log.warning(
            "%s is complete, but has more rows or a longer cell than Excel can open. "
            "For Excel, write an .xlsx file.",
            path.name,
        )
