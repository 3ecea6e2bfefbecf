"""One row of a table to one document."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from causelink.document import Document
from causelink.errors import InputError


@dataclass(frozen=True, kw_only=True)
class Columns:
    text: str = "text"
    id: str | None = None
    """None takes a column called `id` where there is one."""


def find_column(wanted: str, present: Iterable[str], where: str) -> str | None:
    """The column of that name, ignoring letter case and spaces unless one matches exactly."""
    found = [name for name in present if name.strip().casefold() == wanted.strip().casefold()]
    if wanted in found:
        return wanted
    if len(found) > 1:
        raise InputError(f"{where}: columns {found} could each be '{wanted}'. Rename all but one.")
    return found[0] if found else None


def row_document(row: dict[str, Any], columns: Columns, source: str, line: int) -> Document:
    where = f"{source}, line {line}"

    def missing(name: str, option: str) -> InputError:
        present = ", ".join(map(repr, row)) or "none"
        return InputError(
            f"{where}: no column '{name}' (found: {present}). Name the right one with {option}."
        )

    text_column = find_column(columns.text, row, where)
    if text_column is None:
        raise missing(columns.text, "--text-column")
    id_column = find_column(columns.id or "id", row, where)
    if id_column is None and columns.id:
        raise missing(columns.id, "--id-column")
    text = row[text_column]
    if not isinstance(text, str | None):
        raise InputError(
            f"{where}: column '{text_column}' holds {json.dumps(text)[:40]}, which is not a "
            "string. Quote it, or name another column with --text-column."
        )
    identity = row[id_column] if id_column else None
    if identity is None or identity == "":
        identity = f"{source}:{line}"
    return Document(
        id=identity if isinstance(identity, str) else json.dumps(identity),
        text=text or "",
        source=source,
        meta={key: value for key, value in row.items() if key not in (text_column, id_column)},
    )
