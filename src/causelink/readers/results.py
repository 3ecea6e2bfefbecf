"""Saved JSON Lines back to results."""

import codecs
import gzip
import io
import json
import os
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any, cast, get_args

from causelink.errors import InputError
from causelink.result import SCHEMA, EventLink, Polarity, Relation, Result, Span, Stance

_REMEDY = "Give the JSON Lines file that `causelink extract INPUT -o results.jsonl` writes."
_GZIP_MARK = b"\x1f\x8b"


def read_results(path: str | os.PathLike[str]) -> Iterator[Result]:
    """Yield the results that `causelink extract` saved, lazily and in order.

    The file may be gzipped, and "-" is standard input. Fields of later versions are ignored.
    """
    name = os.fspath(path)
    for number, line in enumerate(_lines(name), 1):
        if line.strip():
            yield _result(line, f"{name}, line {number}")


def _lines(name: str) -> Iterator[str]:
    try:
        with ExitStack() as stack:
            raw: Any = (
                sys.stdin.buffer if name == "-" else stack.enter_context(Path(name).open("rb"))
            )
            stream = raw if hasattr(raw, "peek") else io.BufferedReader(raw)
            if stream.peek(2).startswith(_GZIP_MARK):
                stream = stack.enter_context(gzip.open(stream))
            # Windows PowerShell's `>` writes UTF-16.
            wide = stream.peek(2).startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
            text = io.TextIOWrapper(stream, encoding="utf-16" if wide else "utf-8-sig")
            stack.callback(lambda: text.closed or text.detach())  # standard input stays open
            yield from iter(text.readline, "")
    except FileNotFoundError:
        raise InputError(f"{name}: no such file. Check the path.") from None
    except UnicodeDecodeError:
        raise InputError(f"{name}: not a results file, as it is not UTF-8. {_REMEDY}") from None
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise InputError(f"{name}: the gzip data is damaged or cut short. Copy it again.") from None
    except OSError as error:
        raise InputError(f"{name}: {error.strerror}. {_REMEDY}") from None


def _result(line: str, where: str) -> Result:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError):
        if line.startswith('{"schema"'):
            raise InputError(
                f"{where}: the record is damaged or cut short. Run `causelink extract` again."
            ) from None
        raise InputError(f"{where}: not a results file, as it is not JSON. {_REMEDY}") from None
    if not isinstance(record, dict) or not {"text", "relations"} <= record.keys():
        raise InputError(f"{where}: not a results file: no 'text' and 'relations'. {_REMEDY}")
    try:
        if (schema := _field(record, "schema", int, SCHEMA)) > SCHEMA:
            raise InputError(
                f"{where}: the record has schema {schema}, and this version reads up to {SCHEMA}. "
                "Upgrade causelink."
            )
        return _parse(record, where)
    except ValueError as error:
        raise InputError(
            f"{where}: {error}. Correct it, or run `causelink extract` again."
        ) from None


def _parse(record: dict[str, Any], default_id: str) -> Result:
    text = _required(record, "text", str)
    events = tuple(_span(event, text) for event in _objects(record, "events"))
    return Result(
        id=str(_field(record, "id", str | int, default_id)),
        source=_field(record, "source", str),
        meta=_field(record, "meta", dict, {}),
        text=text,
        relations=tuple(_relation(item, text) for item in _objects(record, "relations")),
        events=events,
        event_links=tuple(_link(item, len(events)) for item in _objects(record, "event_links")),
    )


def _relation(item: dict[str, Any], text: str) -> Relation:
    def optional_span(key: str) -> Span | None:
        found = _field(item, key, dict)
        return None if found is None else _span(found, text)

    return Relation(
        cause=_span(_required(item, "cause", dict), text),
        effect=_span(_required(item, "effect", dict), text),
        signal=optional_span("signal"),
        score=_score(item),
        stance=cast(Stance, _choice(item, "stance", get_args(Stance))),
        polarity=cast(Polarity, _choice(item, "polarity", get_args(Polarity))),
        page=_field(item, "page", int),
        cause_referent=optional_span("cause_referent"),
        effect_referent=optional_span("effect_referent"),
    )


def _link(item: dict[str, Any], events: int) -> EventLink:
    cause, effect = _required(item, "cause", int), _required(item, "effect", int)
    if not (0 <= cause < events and 0 <= effect < events):
        raise ValueError(f"a link joins events {cause} and {effect}, but there are {events} events")
    return EventLink(cause=cause, effect=effect, score=_score(item), page=_field(item, "page", int))


def _span(item: dict[str, Any], text: str) -> Span:
    start, end = _required(item, "start", int), _required(item, "end", int)
    if not 0 <= start <= end <= len(text):
        raise ValueError(f"the offsets {start}:{end} do not fit a text of {len(text)} characters")
    span = Span.of(text, start, end)
    if (stated := _field(item, "text", str, span.text)) != span.text:
        raise ValueError(
            f"the offsets {start}:{end} select {span.text[:40]!r}, not {stated[:40]!r}"
        )
    return span


def _score(item: dict[str, Any]) -> float:
    score = _field(item, "score", int | float, 1.0)
    if not 0 <= score <= 1:
        raise ValueError(f"the score {score} is not between 0 and 1")
    return float(score)


def _choice(item: dict[str, Any], key: str, allowed: tuple[str, ...]) -> str:
    value: str = _field(item, key, str, allowed[0])
    if value not in allowed:
        raise ValueError(f"'{key}' is {value[:40]!r}, but must be one of {', '.join(allowed)}")
    return value


def _objects(record: dict[str, Any], key: str) -> list[dict[str, Any]]:
    items: list[Any] = _field(record, key, list, [])
    if not all(isinstance(item, dict) for item in items):
        raise ValueError(f"'{key}' must be a list of objects")
    return items


def _required(item: dict[str, Any], key: str, kind: Any) -> Any:
    if (value := _field(item, key, kind)) is None:
        raise ValueError(f"'{key}' is missing")
    return value


def _field(item: dict[str, Any], key: str, kind: Any, default: Any = None) -> Any:
    if (value := item.get(key)) is None:
        return default
    if not isinstance(value, kind) or isinstance(value, bool):
        raise ValueError(f"'{key}' cannot be {json.dumps(value)[:40]}")
    return value
