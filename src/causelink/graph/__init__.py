"""Results merged into one causal graph, and questions on it."""

from causelink.graph.causal_graph import CausalGraph

__all__ = ["CausalGraph"]
