"""The graph as a networkx graph, and as files for other programs."""

import csv
import json
import re
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO

from causelink.errors import SetupError
from causelink.graph.parts import Edge, Node
from causelink.writers.cells import looks_like_formula
from causelink.writers.listing import printable
from causelink.writers.output import open_output

if TYPE_CHECKING:
    from networkx import MultiDiGraph

GRAPH_SCHEMA = 1

Writer = Callable[[Sequence[Node], Sequence[Edge], TextIO], None]

# Older versions of Graphviz refuse a quoted string of more than 16,384 bytes.
_DOT_PIECE = 2000
_DOT_ARROWS = {"causes": "normal", "prevents": "tee", "counteracts": "odot"}
_NODE_COLUMNS = ("id:ID", "label", "subject", "direction", "unresolved:boolean", ":LABEL")
_EDGE_COLUMNS = (
    *(":START_ID", ":END_ID", ":TYPE", "kind", "support:float", "stance", "wordings:int"),
    *("documents:int", "contested:boolean", "evidence"),
)


def to_networkx(nodes: Sequence[Node], edges: Sequence[Edge]) -> "MultiDiGraph[str]":
    import networkx

    graph: MultiDiGraph[str] = networkx.MultiDiGraph(schema=GRAPH_SCHEMA)
    for node in nodes:
        graph.add_node(node.id, **{k: value for k, value in node.to_dict().items() if k != "id"})
    for edge in edges:
        graph.add_edge(edge.cause.id, edge.effect.id, edge.kind, **_attributes(edge))
    return graph


def files_for(path: Path) -> dict[Path, Writer]:
    """The files that saving to `path` writes. Neo4j needs a second one, for the nodes."""
    suffix = path.suffix.lower()
    if suffix not in _WRITERS:
        raise SetupError(
            f"{path}: the extension picks the graph's format, and '{path.suffix}' is not one. "
            f"Use {', '.join(_WRITERS)}."
        )
    files = {path: _WRITERS[suffix]}
    if suffix == ".csv":
        files[path.with_suffix(f".nodes{path.suffix}")] = _write_neo4j_nodes
    for file in files:
        if file.is_dir() or not file.parent.is_dir():
            raise SetupError(f"{file}: cannot be written. Name a file in a folder that exists.")
    return files


def save(nodes: Sequence[Node], edges: Sequence[Edge], path: Path) -> None:
    """No file is replaced until all are written."""
    with ExitStack() as stack:
        for file, write in files_for(path).items():
            out = stack.enter_context(open_output(file))
            write(nodes, edges, out)
            out.flush()


def _attributes(edge: Edge) -> dict[str, Any]:
    evidence = [item.to_dict() for item in edge.evidence]
    return {"kind": edge.kind, "support": edge.support, **edge.summary(), "evidence": evidence}


def _flat_node(node: Node) -> dict[str, Any]:
    def text(value: str) -> str:
        return re.sub("[\ufffe\uffff]", "\ufffd", printable(value))  # XML cannot hold these

    return {
        "label": text(node.label),
        "subject": text(node.subject),
        "direction": node.direction or "none",
        "unresolved": node.unresolved,
    }


def _flat_edge(edge: Edge) -> dict[str, Any]:
    """For formats without lists. As JSON in ASCII, any quote survives any of them exactly."""
    attributes = _attributes(edge)
    evidence = json.dumps(attributes["evidence"], default=str)
    # Readers of CSV and DOT disagree about a backslash before a quotation mark.
    evidence = re.sub(r'\\(["\\])', lambda found: f"\\u{ord(found[1]):04x}", evidence)
    return attributes | {"evidence": evidence}


def _write_graphml(nodes: Sequence[Node], edges: Sequence[Edge], out: Any) -> None:
    import networkx

    graph: MultiDiGraph[str] = networkx.MultiDiGraph(schema=GRAPH_SCHEMA)
    graph.add_nodes_from((node.id, _flat_node(node)) for node in nodes)
    for number, edge in enumerate(edges):  # the key becomes the id, which must be unique
        graph.add_edge(edge.cause.id, edge.effect.id, f"e{number}", **_flat_edge(edge))
    networkx.write_graphml(graph, out.buffer, named_key_ids=True)


def _write_json(nodes: Sequence[Node], edges: Sequence[Edge], out: TextIO) -> None:
    import networkx

    data = networkx.node_link_data(to_networkx(nodes, edges), edges="edges")
    out.write(json.dumps(data, default=str) + "\n")


def _write_dot(nodes: Sequence[Node], edges: Sequence[Edge], out: TextIO) -> None:
    out.write("digraph causelink {\n  rankdir=LR;\n  node [shape=box];\n")
    for node in nodes:
        out.write(f"  {node.id} [{_dot_attributes(_flat_node(node))}];\n")
    for edge in edges:
        notes = [edge.kind, edge.stance, "contested" * edge.contested]
        look = {
            "label": ", ".join(note for note in notes if note not in ("", "causes", "asserted")),
            "arrowhead": _DOT_ARROWS[edge.kind],
            "style": {"asserted": "solid", "hedged": "dashed", "denied": "dotted"}[edge.stance],
        }
        attributes = _dot_attributes(look | _flat_edge(edge))
        out.write(f"  {edge.cause.id} -> {edge.effect.id} [{attributes}];\n")
    out.write("}\n")


def _dot_attributes(attributes: dict[str, Any]) -> str:
    def quoted(text: str) -> str:
        pieces = [text[n : n + _DOT_PIECE] for n in range(0, len(text) or 1, _DOT_PIECE)]
        escaped = (piece.replace("\\", "\\\\").replace('"', '\\"') for piece in pieces)
        return " + ".join(f'"{piece}"' for piece in escaped)

    return ", ".join(f"{name}={quoted(_text(value))}" for name, value in attributes.items())


def _write_neo4j_nodes(nodes: Sequence[Node], _: Sequence[Edge], out: TextIO) -> None:
    writer = csv.writer(out)
    writer.writerow(_NODE_COLUMNS)
    for node in nodes:
        writer.writerow(map(_cell, (node.id, *_flat_node(node).values(), "Factor")))


def _write_neo4j_edges(_: Sequence[Node], edges: Sequence[Edge], out: TextIO) -> None:
    writer = csv.writer(out)
    writer.writerow(_EDGE_COLUMNS)
    for edge in edges:
        # A query for CAUSES must not find a link that is only denied.
        kind = f"{'DENIED_' * (edge.stance == 'denied')}{edge.kind.upper()}"
        writer.writerow(
            map(_cell, (edge.cause.id, edge.effect.id, kind, *_flat_edge(edge).values()))
        )


def _cell(value: Any) -> str:
    return f"'{value}" if looks_like_formula(_text(value)) else _text(value)


def _text(value: Any) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


_WRITERS: dict[str, Writer] = {
    ".graphml": _write_graphml,
    ".json": _write_json,
    ".dot": _write_dot,
    ".gv": _write_dot,
    ".csv": _write_neo4j_edges,
}
