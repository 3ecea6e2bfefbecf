"""causelink's own JSON Lines, as gold labels or as predictions."""

import hashlib
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

from causelink.corpora.common import expecting, gold_span, offset, strict_json_rows, text_of
from causelink.corpora.events import event_labels
from causelink.document import AnnotatedDocument
from causelink.errors import InputError
from causelink.readers.decoding import read_text
from causelink.result import SCHEMA, Relation, Span


def read_records(paths: Iterable[Path]) -> Iterator[AnnotatedDocument]:
    for path in paths:
        for line, row in strict_json_rows(path):
            if row.get("schema", SCHEMA) != SCHEMA:
                raise InputError(
                    f"{path}, line {line}: schema {row['schema']!r}, and this version reads "
                    f"schema {SCHEMA}. Upgrade causelink."
                )
            with expecting("a causelink record", path, line):
                document = _document(row, text_of(row), path, line)
            yield document


def read_standoff(paths: Iterable[Path], texts: Path) -> Iterator[AnnotatedDocument]:
    """Records that name a stretch of a file under `texts`, for text that may not be passed on."""
    read = cache(read_text)
    for path in paths:
        for line, row in strict_json_rows(path):
            with expecting("a standoff record", path, line):
                text = read(texts / row["file"])[row["start"] : row["end"]]
                if not hashlib.sha256(text.encode()).hexdigest().startswith(row["sha256"]):
                    raise InputError(
                        f"{path}, line {line}: {texts / row['file']} is not the text that was "
                        "labelled. Fetch the original file."
                    )
                document = _document(row, text, path, line)
            yield document


def _document(row: dict[str, Any], text: str, path: Path, line: int) -> AnnotatedDocument:
    def span(fields: dict[str, Any]) -> Span:
        found = gold_span(text, offset(fields["start"]), offset(fields["end"]))
        if fields.get("text", found.text).strip() != found.text:
            raise ValueError(f"the offsets of {fields['text']!r} select {found.text!r}")
        return found

    relations = row.get("relations", []) if "event_links" in row else row["relations"]
    events, labels = None, None
    if "event_links" in row:
        spans = dict(enumerate(map(span, row.get("events", ()))))
        links = [(link["cause"], link["effect"]) for link in row["event_links"]]
        events, labels = event_labels({n: (s.start, s.end) for n, s in spans.items()}, links)
    return AnnotatedDocument(
        id=str(row.get("id", f"{path.name}:{line}")),
        text=text,
        source=str(path),
        relations=tuple(
            Relation(
                cause=span(fields["cause"]),
                effect=span(fields["effect"]),
                signal=span(fields["signal"]) if fields.get("signal") else None,
                score=float(fields.get("score", 1)),
            )
            for fields in relations
        ),
        marks_signals=all("signal" in fields for fields in relations),
        events=events,
        event_labels=labels,
    )
