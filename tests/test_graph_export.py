import csv
import json
import re

import networkx
import pydot
import pytest
from helpers import run, write_jsonl
from stories import story

from causelink import CausalGraph, CauselinkError
from causelink.graph import export

HOSTILE = 'a "b" \\" c\\ <x>&amp; ]]> \x00\x1b\n\ud800 \uffff 🙂 }; =1+1 \\'
RESULTS = [
    story(f"[c Frost] {HOSTILE} [s caused] [e cracks].", id="=cmd()", meta={"k": HOSTILE}, page=2),
    story("[c Frost] did not [s cause] [e cracks].", stance="denied"),
    story("[c Frost] [s prevented] [e cracks].", polarity="prevents"),
    story('[c ="\\\x00\uffff] never [s caused] [e cracks].', stance="denied"),
    story(f"[c Rust] [s caused] [e leaks in the {'long ' * 500}pipe]."),
]


@pytest.fixture(scope="module")
def graph():
    return CausalGraph(RESULTS)


def expected(graph):
    return {
        (edge.cause.id, edge.effect.id, edge.kind): [item.to_dict() for item in edge.evidence]
        for edge in graph.edges
    }


def labels(graph):
    return {node.id: re.sub("[\x00\uffff]", "\ufffd", node.label) for node in graph.nodes}


def test_networkx_gets_plain_data(graph):
    nx = graph.to_networkx()
    frost, cracks = (node.id for node in graph.nodes[:2])
    assert nx.nodes[frost]["label"] == "Frost" and set(nx[frost][cracks]) == {"causes", "prevents"}
    edge = nx[frost][cracks]["causes"]
    assert edge["contested"] and edge["support"] == 1 and HOSTILE in edge["evidence"][0]["quote"]


def test_node_link_json_reads_back(graph, tmp_path):
    graph.save(tmp_path / "g.json")
    read = networkx.node_link_graph(json.loads((tmp_path / "g.json").read_text()), edges="edges")
    assert networkx.utils.graphs_equal(read, graph.to_networkx())


def test_graphml_reads_back(graph, tmp_path):
    graph.save(tmp_path / "g.GraphML")
    read = networkx.read_graphml(tmp_path / "g.GraphML")
    assert dict(read.nodes(data="label")) == labels(graph)
    edges = {(a, b, d["kind"]): json.loads(d["evidence"]) for a, b, d in read.edges(data=True)}
    assert edges == expected(graph)
    assert sum(contested is True for *_, contested in read.edges(data="contested")) == 1


def test_dot_reads_back(graph, tmp_path):
    def text(quoted):
        return re.sub(r"\\(.)", r"\1", quoted[1:-1])

    graph.save(tmp_path / "g.dot")
    (read,) = pydot.graph_from_dot_file(tmp_path / "g.dot", encoding="utf-8")
    nodes = {n.get_name(): text(n.get("label")) for n in read.get_nodes() if n.get("label")}
    assert nodes == labels(graph)
    assert expected(graph) == {
        (e.get_source(), e.get_destination(), text(e.get("kind"))): json.loads(
            text(e.get("evidence"))
        )
        for e in read.get_edges()
    }


def test_neo4j_csv_reads_back(graph, tmp_path):
    def rows(name):
        with (tmp_path / name).open(newline="", encoding="utf-8") as file:
            return list(csv.DictReader(file, strict=True))

    graph.save(tmp_path / "g.csv")
    nodes, edges = rows("g.nodes.csv"), rows("g.csv")
    assert {row["id:ID"]: row["label"].removeprefix("'") for row in nodes} == labels(graph)
    assert expected(graph) == {
        (row[":START_ID"], row[":END_ID"], row["kind"]): json.loads(row["evidence"])
        for row in edges
    }
    assert {row[":TYPE"] for row in edges} == {"CAUSES", "PREVENTS", "DENIED_CAUSES"}
    cells = [cell for row in nodes + edges for cell in row.values()]
    assert any(cell.startswith("'=") for cell in cells)
    assert not any(cell[0] in "=+-@" or "\n" in cell for cell in cells)


def test_a_failed_save_leaves_the_old_files(graph, tmp_path, monkeypatch):
    def full_disk(*_):
        raise OSError("No space left on device")

    monkeypatch.setattr(export, "_write_neo4j_nodes", full_disk)
    (tmp_path / "g.csv").write_text("old")
    with pytest.raises(OSError, match="No space"):
        graph.save(tmp_path / "g.csv")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"g.csv": "old"}


@pytest.mark.parametrize(("name", "message"), [("g.png", "Use .graphml"), ("a/g.dot", "folder")])
def test_a_wrong_output_is_refused(graph, tmp_path, name, message):
    with pytest.raises(CauselinkError, match=message):
        graph.save(tmp_path / name)


def test_the_command_merges_files(tmp_path):
    files = [write_jsonl(tmp_path / f"{n}.jsonl", [r.to_dict()]) for n, r in enumerate(RESULTS[:2])]
    done = run("graph", *files, "-o", tmp_path / "g.graphml")
    assert done.exit_code == 0 and "documents 2, nodes 2, edges 1" in done.stderr
    assert networkx.read_graphml(tmp_path / "g.graphml").number_of_edges() == 1


@pytest.mark.parametrize(("name", "output"), [("r.json", "r.json"), ("g.nodes.csv", "g.csv")])
def test_the_command_never_overwrites_an_input(tmp_path, name, output):
    path = write_jsonl(tmp_path / name, [RESULTS[1].to_dict()])
    before = path.read_bytes()
    done = run("graph", path, "-o", tmp_path / output)
    assert done.exit_code == 2 and "also an input" in done.stderr and path.read_bytes() == before


def test_unreadable_input_leaves_the_output_alone(tmp_path):
    (tmp_path / "g.dot").write_text("old")
    done = run("graph", tmp_path / "gone.jsonl", "-o", tmp_path / "g.dot")
    assert done.exit_code == 1 and (tmp_path / "g.dot").read_text() == "old"
