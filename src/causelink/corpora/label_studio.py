"""Label Studio's JSON export: tasks whose annotations mark spans and link them."""

import logging
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from causelink.corpora.common import expecting, gold_span, offset, text_of
from causelink.corpora.links import (
    Link,
    Mark,
    has_loose_marks,
    linked_relations,
    warn_of_loose_marks,
)
from causelink.document import AnnotatedDocument
from causelink.errors import InputError
from causelink.readers.decoding import read_text
from causelink.readers.json import json_values
from causelink.result import Span

log = logging.getLogger(__name__)

_SPACE = re.compile(r"\s|\\n")  # Label Studio quotes a line break as a backslash and an n


def read_label_studio(paths: Iterable[Path]) -> Iterator[AnnotatedDocument]:
    """Each task's ground truth, else its latest annotation. A task without one is left out.

    A file in which nobody has annotated anything is read by its predictions.
    """
    loose = []
    for path in paths:
        for number, task, items in _labelled_tasks(path):
            with expecting("a Label Studio task", path, number, "task"):
                text = text_of(task["data"])
                identity = str(task["data"].get("id", task.get("id", number)))
                marks = {item["id"]: _mark(item["value"], text) for item in items if _is_span(item)}
                links = [_link(item) for item in items if item["type"] == "relation"]
                relations, stray = linked_relations(marks, links)
            if has_loose_marks(marks.values(), relations):
                loose.append(f"'{identity}' in {path}")
            yield AnnotatedDocument(
                id=identity,
                text=text,
                source=str(path),
                relations=tuple(relations),
                marks_signals=any(relation.signal for relation in relations),
                unusable=(f"task {identity}: a link does not join a cause and an effect",) * stray,
            )
    warn_of_loose_marks(loose)


def _labelled_tasks(path: Path) -> list[tuple[int, dict[str, Any], list[dict[str, Any]]]]:
    """The number, the task and the result items of each task that has labels."""
    values = json_values(read_text(path), str(path))
    tasks = [task for value in values for task in (value if isinstance(value, list) else [value])]
    if not all(isinstance(task, dict) and "data" in task for task in tasks):
        raise InputError(
            f"{path}: not a list of Label Studio tasks. Export from Label Studio as JSON, "
            "since JSON-MIN has no relations, or from doccano as JSONL."
        )
    kind = "annotations" if any(task.get("annotations") for task in tasks) else "predictions"
    labelled = []
    for number, task in enumerate(tasks, 1):
        with expecting("a Label Studio task", path, number, "task"):
            versions = [v for v in task.get(kind) or [] if isinstance(v, dict)]
            if versions := [v for v in versions if not v.get("was_cancelled")]:
                labelled.append((number, task, max(reversed(versions), key=_standing)["result"]))
    if not labelled:
        raise InputError(f"{path}: no task in it is annotated. Submit some, then export again.")
    if kind == "predictions":
        log.warning("%s: no task is annotated, so the predictions are read as labels.", path)
    if left_out := len(tasks) - len(labelled):
        log.warning("%s: left out %d task(s) that nobody has annotated.", path, left_out)
    return labelled


def _standing(version: dict[str, Any]) -> tuple[bool, str]:
    return bool(version.get("ground_truth")), version.get("updated_at") or ""


def _is_span(item: dict[str, Any]) -> bool:
    return bool(item["type"] == "labels")


def _link(item: dict[str, Any]) -> Link:
    return Link(item["from_id"], item["to_id"], [name.lower() for name in item.get("labels") or []])


def _mark(value: dict[str, Any], text: str) -> Mark:
    return Mark(next(iter(value["labels"]), "").lower(), _span(value, text))


def _span(value: dict[str, Any], text: str) -> Span:
    """Offsets count code points, but UTF-16 units in some exports. The quoted words tell which."""
    start, end = offset(value["start"]), offset(value["end"])
    quoted = _SPACE.sub("", value.get("text") or text[start:end])
    if _SPACE.sub("", text[start:end]) != quoted:
        units = text.encode("utf-16-le", "surrogatepass")
        start, end = (len(units[: 2 * n].decode("utf-16-le", "replace")) for n in (start, end))
        if _SPACE.sub("", text[start:end]) != quoted:
            raise ValueError(f"the offsets of {value['text']!r} select {text[start:end]!r}")
    return gold_span(text, start, end)
