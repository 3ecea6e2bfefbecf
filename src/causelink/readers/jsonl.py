"""JSON Lines: one object a line."""

import json
import math
from collections.abc import Iterable, Iterator
from typing import Any

from causelink.errors import InputError
from causelink.readers.limits import check_nesting, too_deep
from causelink.readers.rows import Row


def _finite(literal: str) -> float | None:
    """pandas writes NaN for an empty cell. It becomes null, so that the output is valid JSON."""
    value = float(literal)
    return value if math.isfinite(value) else None


_DECODER = json.JSONDecoder(parse_constant=_finite, parse_float=_finite, strict=False)


def parse_json(text: str, start: int, where: str) -> tuple[Any, int]:
    """The value at `start`, and where it ends. Wrong syntax raises `json.JSONDecodeError`."""
    try:
        value, end = _DECODER.raw_decode(text, start)
    except json.JSONDecodeError:
        raise
    except RecursionError:
        raise too_deep(where) from None
    except ValueError:
        raise InputError(f"{where}: it holds a number of thousands of digits. Quote it.") from None
    check_nesting(value, where)
    return value, end


def json_rows(lines: Iterable[str], name: str) -> Iterator[Row]:
    """Each line's number with its object, or with the error that it earns. Skips blank lines."""
    for number, line in enumerate(lines, 1):
        if line := line.lstrip("\ufeff").rstrip():
            yield number, _row(line, f"{name}, line {number}")


def _row(line: str, where: str) -> dict[str, Any] | InputError:
    try:
        row, end = parse_json(line, len(line) - len(line.lstrip()), where)
        if line[end:] not in ("", ","):
            raise json.JSONDecodeError("Extra data", line, end)
        problem = "not a JSON object"
    except json.JSONDecodeError as error:
        row, problem = None, f"not valid JSON ({error.msg}, column {error.pos + 1})"
    except InputError as error:
        return error
    if isinstance(row, dict):
        return row
    return InputError(f'{where}: {problem}. Write one object a line: {{"text": "..."}}')
