"""CSV and TSV, as spreadsheets, scripts and hands write them."""

import csv
import logging
import re
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice

from causelink.errors import InputError
from causelink.readers import limits
from causelink.readers.header import SEARCHED_ROWS, Header, filled, find_header, likely_header
from causelink.readers.options import ReadOptions
from causelink.readers.rows import Row, missing_column

log = logging.getLogger(__name__)

DELIMITERS = ",;\t|"
SAMPLE_CHARACTERS = 1 << 18
"""How much of a line is searched for the header."""

_STATED = re.compile(r'"?sep=([^"\r\n])"?[,;\t ]*+[\r\n]*+', re.IGNORECASE)
_ONE_COLUMN = "\x1f"  # a delimiter that text does not hold


@dataclass(frozen=True)
class Dialect:
    delimiter: str
    padded: bool = False
    """Whether a space follows each delimiter, and so is no part of a cell."""

    def reader(self, lines: Iterable[str], escape: str | None = None) -> Iterator[list[str]]:
        return csv.reader(
            lines,
            delimiter=self.delimiter,
            skipinitialspace=self.padded,
            escapechar=escape,
            strict=True,
        )


def csv_rows(lines: Iterator[str], source: str, options: ReadOptions) -> Iterator[Row]:
    """The rows under the header, each by its first line."""
    # Cells somewhat over the limit are parsed, so that they can be refused for their length.
    csv.field_size_limit(max(csv.field_size_limit(), 2 * limits.MAX_CHARACTERS))
    top = list(islice(lines, SEARCHED_ROWS))
    if len(top) < SEARCHED_ROWS and not filled(top):
        raise InputError(f"{source}: it is empty, without even a header. Export it again.")
    dialect, header_line = _layout([line[:SAMPLE_CHARACTERS] for line in top], source, options)
    records = _records(enumerate(chain(top[header_line - 1 :], lines), header_line), dialect)
    header = Header.of(next(records)[1] or [], options, source)
    warned = False
    for number, cells, line in records:
        where = f"{source}, line {number}"
        if cells is None:
            cells = _despite_quotes(line, dialect, len(header.names))
        if cells is None:
            problem = "a quoted cell is not closed, or holds a lone quotation mark"
            yield number, InputError(f'{where}: {problem}. Close it, and write " in it as "".')
        elif filled(cells[len(header.names) :]):
            problem = f"{len(cells)} cells under {len(header.names)} columns"
            remedy = f"Put quotes around each cell that holds {dialect.delimiter!r}"
            yield number, InputError(f"{where}: {problem}. {remedy}.")
        elif header.holds_data(cells):
            if len(cells) <= header.text_index and not warned:
                warned = True
                log.warning(
                    "%s: the row ends before its text, so that counts as empty. If the row above "
                    "goes on here, put quotes around its cell.",
                    where,
                )
            yield number, header.named(cells, "")


def _layout(top: list[str], source: str, options: ReadOptions) -> tuple[Dialect, int]:
    """How the file is delimited, and the line that its header starts on."""
    stated = _STATED.fullmatch(top[0]) if top else None
    lines = list(enumerate(top, 1))[bool(stated) :]
    headers: list[tuple[int, list[str], str]] = []
    likely: list[list[str]] = []
    for delimiter in stated[1] if stated else DELIMITERS:
        records = list(_records(iter(lines), Dialect(delimiter, padded=delimiter != " ")))
        rows = [cells or [] for _, cells, _ in records]
        if (index := find_header(rows, options.text_column)) is not None:
            headers.append((records[index][0], rows[index], delimiter))
        likely.append(likely_header(rows))
    if not headers:
        found = max(likely, key=len)
        raise missing_column(options.text_column, found, source, "--text-column")
    number, cells, delimiter = min(headers, key=lambda header: (header[0], -len(header[1])))
    if len(cells) == 1:
        return Dialect(_ONE_COLUMN), number
    line = top[number - 1]
    return Dialect(delimiter, padded=line.count(delimiter) == line.count(f"{delimiter} ")), number


def _records(
    lines: Iterator[tuple[int, str]], dialect: Dialect
) -> Iterator[tuple[int, list[str] | None, str]]:
    """Each record's first line number, its cells or None if its quotes are wrong, and that line.

    The lines that a wrong quote swallowed are read again. All but the last are read singly,
    because a quote that stays open in one of them would fail in the same place.
    """
    taken: list[tuple[int, str]] = []
    again: deque[tuple[int, str]] = deque()

    def feed() -> Iterator[str]:
        while again:
            taken.append(again.popleft())
            yield taken[-1][1]
        for line in lines:
            taken.append(line)
            yield line[1]

    reader = dialect.reader(feed())
    while True:
        taken.clear()
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            yield taken[0][0], None, taken[0][1]
            for number, line in taken[1:-1]:
                yield number, _one_line(line, dialect), line
            again.extend(taken[1:][-1:])
            reader = dialect.reader(feed())
        else:
            yield taken[0][0], cells, taken[0][1]


def _one_line(line: str, dialect: Dialect, escape: str | None = None) -> list[str] | None:
    try:
        return next(dialect.reader([line], escape))
    except csv.Error:
        return None


def _despite_quotes(line: str, dialect: Dialect, width: int) -> list[str] | None:
    """The cells of a line whose quotes break the rules, if one reading fits the header.

    Databases escape quotes with a backslash, and scripts often write them as they come.
    """
    cells = _one_line(line, dialect, "\\") if '\\"' in line else None
    if cells is None:
        cells = line.rstrip("\r\n").split(dialect.delimiter)
        if dialect.delimiter != "\t" and any(cell.count('"') % 2 for cell in cells):
            return None
    return cells if len(cells) == width else None
