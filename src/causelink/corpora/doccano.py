"""doccano's JSONL export of entities and relations, which SocioCausaNet uses."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from causelink.corpora.common import expecting, gold_span, offset, strict_json_rows, text_of
from causelink.corpora.links import Link, Mark, has_loose_marks, linked_relations
from causelink.document import AnnotatedDocument

NO_EFFECT = "rel_zero"  # SocioCausaNet's link for "was found to have no effect on"


def read_doccano(paths: Iterable[Path]) -> Iterator[AnnotatedDocument]:
    """A link between a `cause` and an `effect` entity is a relation, whichever way it is drawn."""
    for path in paths:
        for line, row in strict_json_rows(path):
            with expecting("a doccano record", path, line):
                document = _document(row, str(row.get("id", line)), str(path))
            yield document


def _document(row: dict[str, Any], identity: str, source: str) -> AnnotatedDocument:
    original = text_of(row)
    text = original.removesuffix(";;")  # left over from a CSV export, not part of the sentence
    marks = {}
    for entity in row["entities"]:
        span = gold_span(original, offset(entity["start_offset"]), offset(entity["end_offset"]))
        span = gold_span(text, span.start, min(span.end, len(text)))
        marks[entity["id"]] = Mark(entity["label"].lower(), span)
    links = [
        Link(link["from_id"], link["to_id"], [link["type"].lower()])
        for link in row.get("relations", [])
    ]
    relations, stray = linked_relations(marks, (k for k in links if NO_EFFECT not in k.labels))
    unusable = [f"record {identity}: a link does not join a cause and an effect"] * stray
    if not links and has_loose_marks(marks.values(), relations):
        unusable.append(f"record {identity}: it has cause or effect entities but no link")
    return AnnotatedDocument(
        id=identity,
        text=text,
        source=source,
        relations=tuple(relations),
        marks_signals=any(relation.signal for relation in relations),
        unusable=tuple(unusable),
    )
