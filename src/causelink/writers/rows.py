"""One flat row per relation or event link, for spreadsheets and data frames."""

import json
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from typing import Any

from causelink.result import Result, Span
from causelink.text.sentences import sentence_ranges
from causelink.text.words import Range

COLUMNS = (
    *("id", "source", "page", "kind", "cause", "signal", "effect", "stance", "polarity", "score"),
    *("sentence", "cause_referent", "effect_referent"),
    *("cause_start", "cause_end", "signal_start", "signal_end", "effect_start", "effect_end"),
)
CONTEXT_CHARACTERS = 2000
"""How far `sentence` reaches on each side of the spans, in text that has no full stops."""

_META = "meta."


def meta_column(name: str) -> str:
    """The column for a key of `meta`. It never is one of `COLUMNS`, and no two keys share one."""
    name = str(name)
    return _META + name if name.strip().lower() in COLUMNS or name.startswith(_META) else name


def all_columns(results: Iterable[Result]) -> list[str]:
    """`COLUMNS`, then those from `meta` in the order in which they first occur."""
    names = dict.fromkeys(meta_column(name) for result in results for name in result.meta)
    return [*COLUMNS, *names]


def result_rows(result: Result) -> Iterator[dict[str, Any]]:
    """The relations, then the event links, keyed by `COLUMNS` and the result's `meta` columns."""
    if not result.relations and not result.event_links:
        return
    sentences = sentence_ranges(result.text)
    meta = {meta_column(name): value for name, value in result.meta.items()}

    def row(**fields: Any) -> dict[str, Any]:
        spans: dict[str, Span] = {k: v for k, v in fields.items() if isinstance(v, Span)}
        cells = dict.fromkeys(COLUMNS) | fields | {name: span.text for name, span in spans.items()}
        stated = [role for role in ("cause", "signal", "effect") if role in spans]
        for role in stated:
            cells[f"{role}_start"], cells[f"{role}_end"] = spans[role].start, spans[role].end
        sentence = _sentence(result.text, sentences, [spans[role] for role in stated])
        return cells | {"id": result.id, "source": result.source, "sentence": sentence} | meta

    for relation in result.relations:
        fields = (name for name in COLUMNS if hasattr(relation, name))
        yield row(kind="relation", **{name: getattr(relation, name) for name in fields})
    for link in result.event_links:
        cause, effect = result.events[link.cause], result.events[link.effect]
        yield row(kind="event_link", cause=cause, effect=effect, score=link.score, page=link.page)


def cell_value(value: Any) -> str | int | float | None:
    """A value that one cell can hold. Lists and objects are written as JSON."""
    if isinstance(value, str | int | float | None):
        return value
    if isinstance(value, dict | list | tuple):
        return json.dumps(value, ensure_ascii=False, default=str)
    return str(value)


def _sentence(text: str, sentences: list[Range], spans: list[Span]) -> str:
    """The sentence or sentences that hold the spans. "…" marks where an endless one goes on."""
    first, last = min(span.start for span in spans), max(span.end for span in spans)
    opening = bisect_right(sentences, first, key=lambda sentence: sentence[1])
    around = sentences[opening : bisect_left(sentences, last, key=lambda sentence: sentence[0])]
    start, end = (min(first, around[0][0]), max(last, around[-1][1])) if around else (first, last)
    left, right = max(start, first - CONTEXT_CHARACTERS), min(end, last + CONTEXT_CHARACTERS)
    return "…" * (left > start) + text[left:right] + "…" * (right < end)
