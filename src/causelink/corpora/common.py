"""Pieces that several corpus readers need."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from causelink.errors import InputError
from causelink.readers.decoding import read_text
from causelink.readers.jsonl import json_rows
from causelink.result import Span
from causelink.text.words import Range, trim

DELIMITERS = ";,\t|"
HEADER_LINES = 20


def csv_rows(path: Path, required: Sequence[str]) -> Iterator[tuple[int, dict[str, str]]]:
    """Line numbers and rows, keyed by lower-case column name."""
    lines = list(io.StringIO(read_text(path), newline=""))
    skipped, delimiter, header = _find_header(path, lines, required)
    reader = csv.reader(lines[skipped:], delimiter=delimiter)
    try:
        for row in reader:
            if any(cell.strip() for cell in row):
                if any(row[len(header) :]) or len(row) <= max(map(header.index, required)):
                    raise csv.Error(f"{len(row)} cells under {len(header)} columns")
                yield skipped + reader.line_num, dict(zip(header, row, strict=False))
    except csv.Error as error:
        raise InputError(
            f"{path}, line {skipped + reader.line_num}: {error}. "
            "Check the quotes and delimiters there."
        ) from None


def _find_header(
    path: Path, lines: list[str], required: Sequence[str]
) -> tuple[int, str, list[str]]:
    """The header's line number, delimiter and names. A title may stand above it."""
    closest: list[str] = []
    for number, line in enumerate(lines[:HEADER_LINES], 1):
        for delimiter in DELIMITERS:
            names = [cell.strip().strip('"').lower() for cell in line.split(delimiter)]
            if set(required) <= set(names):
                return number, delimiter, names
            closest = max(closest, names, key=lambda row: (len({*required} & {*row}), len(row)))
    raise InputError(
        f"{path}: no header names the columns {', '.join(required)} "
        f"(found: {', '.join(closest)[:200] or 'none'}). Mend the header."
    )


def strict_json_rows(path: Path) -> Iterator[tuple[int, dict[str, Any]]]:
    """Labelled data is all or nothing, so the first bad line raises."""
    for number, row in json_rows(io.StringIO(read_text(path), newline=""), str(path)):
        if isinstance(row, InputError):
            raise row
        yield number, row


@contextmanager
def expecting(form: str, path: Path, number: int, unit: str = "line") -> Iterator[None]:
    """Report a record of the wrong shape by its file and its place there."""
    try:
        yield
    except (LookupError, TypeError, ValueError, AttributeError, SyntaxError) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else str(error)
        raise InputError(
            f"{path}, {unit} {number}: not {form} ({cause}). "
            "Mend it, or name the file's real format."
        ) from None


def text_of(row: dict[str, Any]) -> str:
    if not isinstance(text := row["text"], str):
        raise TypeError("the text is not a string")
    return text


def offset(value: Any) -> int:
    """Spreadsheets and pandas write 160 as 160.0 or "160"."""
    with suppress(TypeError, ValueError, OverflowError):
        if float(value).is_integer():
            return int(float(value))
    raise ValueError(f"the offset {value!r} is not a whole number")


def gold_span(text: str, start: int, end: int) -> Span:
    """A labelled span without the white space that labelling tools let slip in."""
    if not 0 <= start < end <= len(text) or not text[start:end].strip():
        raise ValueError(f"offsets {start}-{end} select no words in {len(text)} characters")
    return Span.of(text, *trim(text, start, end))


def strip_tags(tagged: str, names: str) -> tuple[str, dict[str, Range]]:
    """Remove the <tag>...</tag> pairs that match the pattern `names`, and say where they were."""
    text = ""
    at: dict[str, int] = {}
    for n, part in enumerate(re.split(f"<(/?(?:{names}))>", tagged)):
        if n % 2:
            at[part] = len(text)
        else:
            text += part
    return text, {tag: (at[tag], at[f"/{tag}"]) for tag in at if not tag.startswith("/")}
