"""Label Studio tasks, with the results as predictions. docs/outputs.md has the labelling setup."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from statistics import fmean
from typing import Any

from causelink.result import Result, Span
from causelink.writers.labelling import storable_text


def write_label_studio(results: Iterable[Result], path: Path) -> None:
    with path.open("w", encoding="utf-8", errors="replace", newline="\n") as out:
        out.write("[")
        for number, result in enumerate(results):
            task = json.dumps(_task(result), ensure_ascii=False, default=str)
            out.write(f"{',' if number else ''}\n{task}")
        out.write("\n]\n")


def _task(result: Result) -> dict[str, Any]:
    text = storable_text(result)
    prediction: dict[str, Any] = {"model_version": "causelink", "result": [*_items(result, text)]}
    if result.relations:
        prediction["score"] = round(fmean(relation.score for relation in result.relations), 4)
    data = {"text": text, "id": result.id, "source": result.source, "meta": dict(result.meta)}
    return {"data": data, "predictions": [prediction]}


def _items(result: Result, text: str) -> Iterator[dict[str, Any]]:
    """Each relation has regions of its own, so that a signal belongs to just one."""

    def region(key: str, label: str, span: Span) -> dict[str, Any]:
        words = text[span.start : span.end]
        value = {"start": span.start, "end": span.end, "text": words, "labels": [label]}
        return {
            "id": key,
            "type": "labels",
            "from_name": "label",
            "to_name": "text",
            "value": value,
        }

    for n, relation in enumerate(result.relations, 1):
        yield region(f"cause{n}", "Cause", relation.cause) | {"score": relation.score}
        yield region(f"effect{n}", "Effect", relation.effect) | {"score": relation.score}
        if relation.signal:
            yield region(f"signal{n}", "Signal", relation.signal) | {"score": relation.score}
        yield _arrow(f"cause{n}", f"effect{n}", relation.polarity, relation.stance)
        if relation.signal:
            yield _arrow(f"signal{n}", f"effect{n}", "signal")
    for n, event in enumerate(result.events):
        yield region(f"event{n}", "Event", event)
    for link in result.event_links:
        yield _arrow(f"event{link.cause}", f"event{link.effect}", "causes")


def _arrow(start: str, end: str, *labels: str) -> dict[str, Any]:
    return {
        "type": "relation",
        "from_id": start,
        "to_id": end,
        "direction": "right",
        "labels": list(labels),
    }
