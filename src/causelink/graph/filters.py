"""Narrow edges to the evidence of some documents."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from typing import Any

from causelink.errors import SetupError
from causelink.graph.parts import Edge
from causelink.result import Result

_NAMED = 8


def filtered(
    edges: Sequence[Edge],
    documents: Sequence[Result],
    source: str | Iterable[str] | None,
    meta: Mapping[str, Any] | None,
) -> Sequence[Edge]:
    """Any of the sources will do, and any of a column's values, but every column must agree."""
    patterns = [source] if isinstance(source, str) else list(source or ())
    if not patterns and not meta:
        return edges
    chosen = set(range(len(documents)))
    if patterns:
        chosen &= set().union(*(_from_source(documents, pattern) for pattern in patterns))
    for column, wanted in (meta or {}).items():
        chosen &= _with_value(documents, column, wanted)
    kept = ((edge, tuple(e for e in edge.evidence if e.position in chosen)) for edge in edges)
    return [replace(edge, evidence=evidence) for edge, evidence in kept if evidence]


def _from_source(documents: Sequence[Result], pattern: str) -> set[int]:
    def fits(name: str | None) -> bool:
        name, part = (name or "").casefold(), pattern.casefold()
        return part in name or fnmatchcase(name, f"*{part}")

    # A whole id wins, so that "7" does not also select the rows 17 and 70.
    found = {
        n for n, document in enumerate(documents) if pattern in (document.id, document.source)
    } or {n for n, document in enumerate(documents) if fits(document.source) or fits(document.id)}
    if not found:
        names = _some(document.source or document.id for document in documents)
        raise SetupError(f"No document's source or id matches '{pattern}'. Sources: {names}.")
    return found


def _with_value(documents: Sequence[Result], column: str, wanted: Any) -> set[int]:
    values = {
        n: value
        for n, document in enumerate(documents)
        for name, value in document.meta.items()
        if _plain(name) == _plain(column)
    }
    if not values:
        names = _some(name for document in documents for name in document.meta)
        raise SetupError(f"No document has the meta column '{column}'. Columns: {names}.")
    options = list(wanted) if isinstance(wanted, list | tuple | set | frozenset) else [wanted]
    allowed = set(map(_plain, options))
    if found := {n for n, value in values.items() if _plain(value) in allowed}:
        return found
    raise SetupError(
        f"No document has {_some(options)} in the meta column '{column}'. "
        f"Values: {_some(values.values())}."
    )


def _plain(value: Any) -> str:
    """A value as it would be typed, so that 2019, 2019.0 and "2019" are equal."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return (json.dumps(value) if value is None else str(value)).strip().casefold()


def _some(values: Iterable[Any]) -> str:
    names = list(dict.fromkeys(map(str, values)))
    more = f" and {len(names) - _NAMED} more" if len(names) > _NAMED else ""
    return ", ".join(names[:_NAMED]) + more or "none"
