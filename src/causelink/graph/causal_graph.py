"""The public face of the graph."""

from collections.abc import Iterable

from causelink.graph.merging import merge
from causelink.result import Result


class CausalGraph:
    def __init__(self, results: Iterable[Result]) -> None:
        self.nodes, self.edges = merge(results)
