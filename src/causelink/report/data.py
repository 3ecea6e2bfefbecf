"""What the page's script works on.

JavaScript counts UTF-16 units, so it is never given an offset. Each text is cut here into pieces,
and a range is the number of its first piece and of the piece after its last.
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any

from causelink.graph import CausalGraph
from causelink.graph.parts import Edge, Evidence
from causelink.report.passages import Statement, passages
from causelink.result import Result


def page_data(results: Sequence[Result]) -> dict[str, Any]:
    graph = CausalGraph(results)
    cited: dict[int, list[tuple[int, Evidence]]] = defaultdict(list)
    for number, edge in enumerate(graph.edges):
        for item in edge.evidence:
            cited[item.position].append((number, item))
    numbers = {node.id: number for number, node in enumerate(graph.nodes)}
    wordings: dict[str, int] = defaultdict(lambda: len(wordings))
    return {
        "nodes": [{"label": node.label, "unresolved": node.unresolved} for node in graph.nodes],
        "edges": [_edge(edge, numbers) for edge in graph.edges],
        "documents": [
            _document(result, cited[position], wordings) for position, result in enumerate(results)
        ],
    }


class _Pieces:
    """A text cut at both ends of every given range."""

    def __init__(self, text: str, ranges: Iterable[tuple[int, int]]) -> None:
        cuts = sorted({0, len(text)}.union(*ranges))
        self.texts = [text[start:end] for start, end in pairwise(cuts)]
        self._numbers = {cut: number for number, cut in enumerate(cuts)}

    def range(self, start: int, end: int) -> tuple[int, int]:
        return self._numbers[start], self._numbers[end]


def _edge(edge: Edge, numbers: dict[str, int]) -> dict[str, Any]:
    return {
        "cause": numbers[edge.cause.id],
        "effect": numbers[edge.effect.id],
        "kind": edge.kind,
        "disputed": edge.contested,
    }


def _document(
    result: Result, cited: list[tuple[int, Evidence]], wordings: dict[str, int]
) -> dict[str, Any]:
    parts = passages(result)
    spans = [span for part in parts for each in part.statements for span in each.spans.values()]
    pieces = _Pieces(
        result.text,
        [(part.start, part.end) for part in parts]
        + [(span.start, span.end) for span in (*spans, *result.events)]
        + [ends for _, item in cited for ends in ((item.start, item.end), item.cause, item.effect)],
    )
    evidence = defaultdict(list)
    for edge, item in cited:
        evidence[item.origin, item.index].append(
            {
                "edge": edge,
                "quote": pieces.range(item.start, item.end),
                "cause": pieces.range(*item.cause),
                "effect": pieces.range(*item.effect),
                "score": item.score,
                "stance": item.stance,
                "page": item.page,
                "wording": wordings[item.wording],
            }
        )
    return {
        "name": result.id,
        "source": result.source,
        "meta": [(str(key), _as_text(value)) for key, value in result.meta.items()],
        "pieces": pieces.texts,
        "events": [pieces.range(event.start, event.end) for event in result.events],
        "passages": [
            {
                "range": pieces.range(part.start, part.end),
                "statements": [
                    {**_statement(each, pieces), "evidence": evidence[each.origin, each.index]}
                    for each in part.statements
                ],
            }
            for part in parts
        ],
    }


def _statement(statement: Statement, pieces: _Pieces) -> dict[str, Any]:
    relation = statement.relation
    return {
        **{role: pieces.range(span.start, span.end) for role, span in statement.spans.items()},
        "origin": statement.origin,
        "score": relation.score,
        "stance": relation.stance,
        "polarity": relation.polarity,
        "page": relation.page,
    }


def _as_text(value: Any) -> str:
    if isinstance(value, dict | list):
        return json.dumps(value, ensure_ascii=False, default=str, skipkeys=True)
    return "" if value is None else str(value)
