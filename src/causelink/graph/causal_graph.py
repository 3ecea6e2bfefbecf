"""The public face of the graph."""

import os
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from causelink.result import Result

if TYPE_CHECKING:  # methods import what they use, which keeps `import causelink` quick
    from networkx import MultiDiGraph

    from causelink.graph.answers import Answers, Question
    from causelink.graph.search import NodeIndex


class CausalGraph:
    """The relations and event links of many results, with mentions of one thing in one node."""

    def __init__(self, results: Iterable[Result]) -> None:
        from causelink.graph.merging import merge

        self._documents: list[Result] = []  # without their texts, for filters
        many = [results] if isinstance(results, Result) else results
        self.nodes, self.edges = merge(self._noted(many))

    def __repr__(self) -> str:
        return f"<CausalGraph of {len(self.nodes)} nodes and {len(self.edges)} edges>"

    def causes(
        self,
        query: str,
        *,
        depth: int = 1,
        source: str | Iterable[str] | None = None,
        meta: Mapping[str, Any] | None = None,
        limit: int = 3,
    ) -> "Answers":
        """What causes the thing that `query` names, ranked and grouped by the way that it moves.

        `depth` is the number of steps to follow. `source` (part of a source or an id, or a glob)
        and `meta` (column to value) choose documents. `limit` caps each group; 0 gives all.
        """
        return self._ask("causes", query, depth, source, meta, limit)

    def effects(
        self,
        query: str,
        *,
        depth: int = 1,
        source: str | Iterable[str] | None = None,
        meta: Mapping[str, Any] | None = None,
        limit: int = 3,
    ) -> "Answers":
        """What the thing that `query` names leads to. The options are those of `causes`."""
        return self._ask("effects", query, depth, source, meta, limit)

    def to_networkx(self) -> "MultiDiGraph[str]":
        """A new graph of plain data. Its nodes are the ids, and an edge's key is its kind."""
        from causelink.graph.export import to_networkx

        return to_networkx(self.nodes, self.edges)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write .graphml, .json (node-link), .dot, or .csv for Neo4j with NAME.nodes.csv."""
        from causelink.graph.export import save

        save(self.nodes, self.edges, Path(path))

    def _ask(
        self,
        question: "Question",
        query: str,
        depth: int,
        source: str | Iterable[str] | None,
        meta: Mapping[str, Any] | None,
        limit: int,
    ) -> "Answers":
        from causelink.graph.filters import filtered
        from causelink.graph.questions import Inquiry

        edges = filtered(self.edges, self._documents, source, meta)
        return Inquiry(question, edges, depth, limit).answer(query, self._index)

    @cached_property
    def _index(self) -> "NodeIndex":
        from causelink.graph.search import NodeIndex

        return NodeIndex(self.nodes)

    def _noted(self, results: Iterable[Result]) -> Iterator[Result]:
        for result in results:
            if not isinstance(result, Result):
                raise TypeError(
                    f"CausalGraph takes results, not {type(result).__name__}. "
                    "For a saved file, call CausalGraph(read_results(path))."
                )
            self._documents.append(
                Result(id=result.id, source=result.source, meta=result.meta, text="")
            )
            yield result
