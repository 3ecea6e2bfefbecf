"""JSON Lines: one object a line."""

import json
import math
from collections.abc import Iterator
from typing import Any

from causelink.errors import InputError
from causelink.readers.decoding import numbered_lines


def json_rows(text: str, name: str) -> Iterator[tuple[int, dict[str, Any] | InputError]]:
    """Each line's number with its object, or with the error that it earns. Skips blank lines."""
    for number, line in numbered_lines(text):
        try:
            row = json.loads(line.lstrip("\ufeff"), parse_constant=_finite, parse_float=_finite)
            problem = "not a JSON object"
        except json.JSONDecodeError as error:
            row, problem = None, f"not valid JSON ({error.msg}, column {error.pos + 1})"
        except (ValueError, RecursionError):
            row, problem = None, "nested too deeply, or holds a number of thousands of digits"
        if not isinstance(row, dict):
            row = InputError(
                f'{name}, line {number}: {problem}. Write one object a line: {{"text": "..."}}'
            )
        yield number, row


def _finite(literal: str) -> float | None:
    """pandas writes NaN for an empty cell. It becomes null, so that the output is valid JSON."""
    value = float(literal)
    return value if math.isfinite(value) else None
