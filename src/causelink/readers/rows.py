"""One row of a table to one document."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from causelink.document import Document
from causelink.errors import InputError
from causelink.readers.limits import check_characters
from causelink.readers.options import ReadOptions

HELD_ERRORS = 1000
LISTED_COLUMNS = 40

_GAP = re.compile(r"(?<=[^\s_-])[\s_-]++(?=.)")

Row = tuple[int, dict[str, Any] | InputError]
"""A row's number in its file, with its cells by column or with the error that it earns."""


def column_key(name: str) -> str:
    """What "Incident Notes" and "incident_notes" have in common."""
    return _GAP.sub("", name.replace("\ufeff", "").strip()).casefold()


def listed(names: Iterable[str]) -> str:
    shown = [repr(name[:60]) for name in islice(names, LISTED_COLUMNS + 1)]
    return ", ".join(shown[:LISTED_COLUMNS] + ["..."] * (len(shown) > LISTED_COLUMNS)) or "none"


def missing_column(name: str, present: Iterable[str], where: str, option: str) -> InputError:
    return InputError(
        f"{where}: no column '{name}' (found: {listed(present)}). Name the right one with {option}."
    )


def pick_columns(present: list[str], options: ReadOptions, where: str) -> tuple[str, str | None]:
    """The names under which a table holds the text, and the id if it has one."""
    text = _find_column(options.text_column, present, where)
    if text is None:
        raise missing_column(options.text_column, present, where, "--text-column")
    identity = _find_column(options.id_column or "id", present, where)
    if identity is None and options.id_column:
        raise missing_column(options.id_column, present, where, "--id-column")
    return text, identity


def row_documents(
    rows: Iterable[Row], options: ReadOptions, source: str, unit: str
) -> Iterator[Document | InputError]:
    """A document or an error for each row, but only one error if no row can be read.

    `unit` is what the rows' numbers count, such as "line".
    """
    items = (_item(number, row, options, source, unit) for number, row in rows)
    held: list[InputError] = []
    failures = 0
    for item in items:
        if isinstance(item, Document):
            yield from held
            if failures > len(held):
                yield InputError(
                    f"{source}: the next {failures - len(held)} {unit}s cannot be read either. "
                    "Mend them in the same way."
                )
            yield item
            yield from items
            return
        failures += 1
        if failures <= HELD_ERRORS:
            held.append(item)
    if failures > 1:
        held = [InputError(f"{held[0]} None of its {failures} {unit}s can be read.")]
    yield from held


def _find_column(wanted: str, present: list[str], where: str) -> str | None:
    """The column of that name, ignoring letter case and spaces unless one matches exactly."""
    if present.count(wanted) == 1:
        return wanted
    key = column_key(wanted)
    found = [name for name in present if column_key(name) == key]
    if len(found) > 1:
        raise InputError(
            f"{where}: {len(found)} columns could each be '{wanted}' (found: {listed(present)}). "
            "Rename all but one."
        )
    return found[0] if found else None


def _item(
    number: int, row: dict[str, Any] | InputError, options: ReadOptions, source: str, unit: str
) -> Document | InputError:
    if isinstance(row, InputError):
        return row
    where = f"{source}, {unit} {number}"
    try:
        text_column, id_column = pick_columns(list(row), options, where)
        text = _text(row[text_column], text_column, where)
    except InputError as error:
        return error.with_traceback(None)
    meta = {key: value for key, value in row.items() if key not in (text_column, id_column)}
    identity = as_text(row[id_column] if id_column else None).strip() or f"{source}:{number}"
    try:
        events = _take_events(meta, text)
        return Document(id=identity, text=text, source=source, meta=meta, events=events)
    except InputError as error:
        return InputError(f"{where}: {error}")


def _take_events(meta: dict[str, Any], text: str) -> tuple[tuple[int, int], ...] | None:
    """An `events` column that holds anything but a list of offsets stays a plain column."""
    items = meta.get("events")
    if not isinstance(items, list) or (items and not any(map(_has_offset, items))):
        return None
    events = []
    for number, item in enumerate(meta.pop("events")):
        offsets: Any = [isinstance(item, dict) and item.get(key) for key in ("start", "end")]
        if not all(type(at) in (int, float) and at == int(at) for at in offsets):
            raise InputError(
                f"event {number} is {json.dumps(item)[:60]}, without a whole number for its start "
                'and its end. Write it as {"start": 6, "end": 10}.'
            )
        start, end = map(int, offsets)
        if isinstance(quoted := item.get("text"), str) and quoted != text[start:end]:
            raise InputError(
                f"event {number} has the text {quoted[:60]!r}, but its offsets select "
                f"{text[start:end][:60]!r}. Count characters from 0, and leave out the end."
            )
        events.append((start, end))
    return tuple(events)


def _has_offset(item: Any) -> bool:
    """A calendar's events also have a start and an end, but as dates."""
    bounds = [item.get("start"), item.get("end")] if isinstance(item, dict) else []
    return any(type(at) in (int, float) or str(at).isdigit() for at in bounds)


def as_text(value: Any) -> str:
    """A cell as a string. pandas writes the 7 of a column with gaps as 7.0."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return (value or "") if isinstance(value, str | None) else json.dumps(value)


def _text(value: Any, column: str, where: str) -> str:
    if not isinstance(value, str | None):
        raise InputError(
            f"{where}: column '{column}' holds {json.dumps(value)[:40]}, which is not a "
            "string. Quote it, or name another column with --text-column."
        )
    check_characters(len(value or ""), where)
    return value or ""
