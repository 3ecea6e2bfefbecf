"""JSON files that hold a table, in the shapes that programs save one."""

import json
import re
from collections.abc import Iterator
from typing import Any

from causelink.errors import InputError
from causelink.readers.jsonl import parse_json
from causelink.readers.rows import Row, column_key, listed

_SPACE = re.compile(r"[\s\ufeff]*+")


def json_values(text: str, source: str) -> list[Any]:
    """The value in a text, or the several that follow one another as `jq` writes them."""
    values, end = [], 0
    while (space := _SPACE.match(text, end)) and space.end() < len(text):
        try:
            value, end = parse_json(text, space.end(), source)
        except json.JSONDecodeError as error:
            raise InputError(
                f"{source}, line {error.lineno}: not valid JSON ({error.msg}, column "
                f"{error.colno}). Mend it there."
            ) from None
        values.append(value)
    return values


def item_rows(values: list[Any], source: str, text_column: str) -> Iterator[Row]:
    """The rows, numbered from 1. A string is a row with nothing but its text."""
    items = (item for value in values for item in _items(value, source, text_column))
    for number, item in enumerate(items, 1):
        if isinstance(item, str):
            item = {text_column: item}
        elif not isinstance(item, dict):
            item = InputError(
                f'{source}, item {number}: not a JSON object. Write each as {{"text": "..."}}'
            )
        yield number, item


def _items(value: Any, source: str, text_column: str) -> list[Any]:
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    key = column_key(text_column)

    def has_text(item: Any) -> bool:
        return isinstance(item, dict) and any(column_key(name) == key for name in item)

    if has_text(value):
        return _transposed(value) or [value]
    if value and all(map(has_text, value.values())):
        return [
            item if "id" in map(column_key, item) else {"id": name} | item
            for name, item in value.items()
        ]
    lists = {name: items for name, items in value.items() if _is_table(items)}
    tables = [name for name, items in lists.items() if any(map(has_text, items))] or list(lists)
    if len(tables) > 1:
        raise InputError(
            f"{source}: {listed(tables)} could each be the list of documents. "
            "Save the right one as a file of its own."
        )
    return lists[tables[0]] if tables else [value]


def _is_table(value: Any) -> bool:
    return isinstance(value, list) and any(isinstance(item, dict) for item in value)


def _transposed(table: dict[str, Any]) -> list[dict[str, Any]]:
    """The rows of a table saved by column, as pandas saves it. Empty for any other object."""
    columns = {
        name: dict(enumerate(cells)) if isinstance(cells, list) else cells
        for name, cells in table.items()
    }
    first = next(iter(columns.values()))
    if not all(isinstance(c, dict) and c.keys() == first.keys() for c in columns.values()):
        return []
    return [{name: cells[index] for name, cells in columns.items()} for index in first]
