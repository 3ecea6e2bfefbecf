"""doccano's JSONL export of entities and relations, which SocioCausaNet uses."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from causelink.corpora.common import expecting, gold_span, offset, strict_json_rows, text_of
from causelink.document import AnnotatedDocument
from causelink.result import Relation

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
    entities = {}
    for entity in row["entities"]:
        span = gold_span(original, offset(entity["start_offset"]), offset(entity["end_offset"]))
        span = gold_span(text, span.start, min(span.end, len(text)))
        entities[entity["id"]] = entity["label"].lower(), span
    labels = [label for label, _ in entities.values()]
    links = row.get("relations", [])
    relations, unusable = [], []
    if not links and {"cause", "effect"} & set(labels):
        unusable.append(f"record {identity}: it has cause or effect entities but no link")
    for link in links:
        if link["type"].lower() == NO_EFFECT:
            continue
        ends = dict(entities[link[key]] for key in ("from_id", "to_id"))
        if ends.keys() == {"cause", "effect"}:
            relations.append(Relation(cause=ends["cause"], effect=ends["effect"]))
        else:
            unusable.append(f"record {identity}: a link does not join a cause and an effect")
    return AnnotatedDocument(
        id=identity, text=text, source=source, relations=tuple(relations), unusable=tuple(unusable)
    )
