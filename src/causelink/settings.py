"""Build typed dataclasses from parsed TOML or JSON, with errors that name the key."""

import dataclasses
import types
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

from causelink.errors import SetupError

T = TypeVar("T")


def parse_settings(kind: type[T], table: object, where: str) -> T:
    """Check `table` against the dataclass `kind`, whose `__post_init__` may raise ValueError."""
    if not isinstance(table, dict):
        raise SetupError(f"{where}: expected a table of settings, found {table!r}.")
    fields = {field.name: field for field in dataclasses.fields(kind)}  # type: ignore[arg-type]
    for key in table.keys() - fields.keys():
        raise SetupError(f"{where}: unknown key '{key}'. Known keys: {', '.join(fields)}.")
    for key, field in fields.items():
        if key not in table and field.default is field.default_factory is dataclasses.MISSING:
            raise SetupError(f"{where}: the key '{key}' is missing. Add it.")
    hints = get_type_hints(kind)
    values = {key: _convert(hints[key], value, f"{where}: {key}") for key, value in table.items()}
    try:
        return kind(**values)
    except ValueError as error:
        raise SetupError(f"{where}: {error}.") from None


def check_range(owner: object, low: float, high: float, *names: str) -> None:
    """Raise ValueError if one of the named attributes is set and lies outside [low, high]."""
    for name in names:
        value = getattr(owner, name)
        if value is not None and not low <= value <= high:
            raise ValueError(f"{name} is {value}, but must be between {low} and {high}")


def _convert(hint: Any, value: object, where: str) -> Any:
    origin, args = get_origin(hint), get_args(hint)
    if hint is Any:
        return value
    if origin is types.UnionType:
        return None if value is None else _convert(args[0], value, where)
    if isinstance(hint, type) and dataclasses.is_dataclass(hint):
        return parse_settings(hint, value, where)
    if origin is list and isinstance(value, list):
        return [_convert(args[0], item, f"{where}[{n}]") for n, item in enumerate(value)]
    if origin is dict and isinstance(value, dict):
        return {key: _convert(args[1], item, f"{where}.{key}") for key, item in value.items()}
    if type(value) is hint or (hint is float and type(value) is int):
        return value
    raise SetupError(f"{where} is {value!r}, but must be of type {(origin or hint).__name__}.")
