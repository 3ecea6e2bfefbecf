"""Find the header of a CSV file or a sheet, and name the cells of the rows under it."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from causelink.readers.limits import check_columns
from causelink.readers.options import ReadOptions
from causelink.readers.rows import as_text, column_key, pick_columns

SEARCHED_ROWS = 100
"""How far down a header may stand."""

_VALUE = re.compile(r"\s*+(?:[\d.,:/-]++\s*+$|(?:\S++\s++){3}\S)")  # a number, or four words


@dataclass(frozen=True)
class Header:
    cells: list[str]
    names: list[str]
    """Distinct, and empty where the header cell is."""
    text_index: int

    @classmethod
    def of(cls, row: Sequence[Any], options: ReadOptions, where: str) -> "Header":
        check_columns(len(row), where)
        cells = _labels(row)
        text_column, _ = pick_columns(filled(cells), options, where)
        seen: Counter[str] = Counter()
        taken = set(cells)
        names = []
        for cell in cells:
            seen[cell] += 1
            while cell and seen[cell] > 1 and f"{cell} ({seen[cell]})" in taken:
                seen[cell] += 1
            names.append(f"{cell} ({seen[cell]})" if cell and seen[cell] > 1 else cell)
        return cls(cells, names, cells.index(text_column))

    def holds_data(self, row: Sequence[Any]) -> bool:
        """Not so for an empty row, nor for the header again where files were joined."""
        return bool(filled(row)) and filled(_labels(row)) != filled(self.cells)

    def named(self, row: Sequence[Any], empty: str | None) -> dict[str, Any]:
        """Cells by column. One without a header is kept, by its position, if it holds anything."""
        cells: dict[str, Any] = dict.fromkeys(filter(None, self.names), empty)
        for index, value in enumerate(row):
            if index < len(self.names) and self.names[index]:
                cells[self.names[index]] = value
            elif filled([value]):
                name = f"column {index + 1}"
                while name in cells:
                    name += "+"
                cells[name] = value
        return cells


def filled(row: Sequence[Any]) -> list[Any]:
    return [cell for cell in row if (cell.strip() if isinstance(cell, str) else cell is not None)]


def find_header(rows: Sequence[Sequence[Any]], text_column: str) -> int | None:
    """The index of the first row that names the text column. A title may stand above it.

    A row of values under a row as wide as itself is data, even if one of its cells says "text".
    """
    key = column_key(text_column)
    widest = 0
    for index, row in enumerate(rows):
        labels = filled(_labels(row))
        others = [label for label in labels if column_key(label) != key]
        is_data = len(labels) <= widest and any(map(_VALUE.match, others))
        if len(others) < len(labels) and not is_data:
            return index
        widest = max(widest, len(labels))
    return None


def likely_header(rows: Sequence[Sequence[Any]]) -> list[str]:
    """The columns to list in a message: those of the first row that is as full as most."""
    labelled = [labels for row in rows if (labels := filled(_labels(row)))]
    widths = Counter(map(len, labelled))
    usual = max(widths, key=lambda width: (widths[width], width), default=0)
    return next((labels for labels in labelled if len(labels) >= usual), [])


def _labels(row: Sequence[Any]) -> list[str]:
    return [as_text(cell).lstrip("\ufeff").strip() for cell in row]
