"""Statements into nodes and edges. Mentions merge by their keys, so no pairs are compared."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable

from causelink.graph.mentions import Mention
from causelink.graph.parts import Edge, Evidence, Kind, Node, weight
from causelink.graph.statements import read_statements
from causelink.result import Result


def merge(results: Iterable[Result]) -> tuple[tuple[Node, ...], tuple[Edge, ...]]:
    """The nodes in the order of their first mention, and the edges, best supported first."""
    first: dict[str, Mention] = {}
    names: dict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
    links: dict[tuple[str, str, Kind], list[Evidence]] = defaultdict(list)

    def note(mention: Mention, position: int) -> str:
        key = mention.key or f"{position}:{mention.start}"
        first.setdefault(key, mention)
        names[key][mention.label, mention.subject] += 1
        return key

    for position, result in enumerate(results):
        for statement in read_statements(result, position):
            ends = note(statement.cause, position), note(statement.effect, position)
            links[*ends, statement.evidence.kind].append(statement.evidence)
    common = {word for counts in names.values() for _, name in counts for word in name.split()}
    nodes = {key: _node(key, mention, names[key], common) for key, mention in first.items()}
    edges = [
        Edge(
            cause=nodes[cause],
            effect=nodes[effect],
            kind=kind,
            evidence=tuple(sorted(evidence, key=lambda item: -weight(item))),
        )
        for (cause, effect, kind), evidence in links.items()
    ]
    edges.sort(key=lambda edge: (-edge.support, -edge.documents))
    return tuple(nodes.values()), tuple(edges)


def _node(key: str, mention: Mention, names: Counter[tuple[str, str]], common: set[str]) -> Node:
    label, subject = min(names, key=lambda name: (-names[name], len(name[0]), name))
    # A capital that only began a sentence goes, if the word is also seen without it.
    first, *rest = subject.split() or [""]
    if first.istitle() and first.lower() in common and not any(map(str.istitle, rest[:1])):
        label, subject = (name.replace(first, first.lower(), 1) for name in (label, subject))
    return Node(
        id="n" + hashlib.blake2b(key.encode(errors="replace"), digest_size=8).hexdigest(),
        label=label,
        subject=subject,
        direction=mention.direction,
        unresolved=not mention.key,
        terms=mention.terms if mention.key else frozenset(),
    )
