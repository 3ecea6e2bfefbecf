"""Measure how well mentions merge, and how the time to build a graph grows.

Usage: python benchmarks/graph.py merge [merge|merge-dev]
       python benchmarks/graph.py scale [RELATIONS]

`merge` needs CAUSELINK_DATA. A pair counts as merged when both mentions, each given as the cause of
a relation in a document of its own, become the same nodes of one graph.
"""

import hashlib
import json
import os
import random
import resource
import sys
import time
from functools import cache
from pathlib import Path

from causelink.graph import CausalGraph
from causelink.provenance import write_results
from causelink.readers.decoding import read_text
from causelink.result import Relation, Result, Span

ROOT = Path(__file__).parents[1]
SEED = 1
RELATIONS_PER_DOCUMENT = 100

MEASURES = ["costs", "prices", "revenue", "volume", "demand", "margins", "fees", "wages", "output"]
CAUSES = [
    "higher {0}",
    "a {n}% decrease in {0} and lower {1}",
    "an increase in {0}, improved {1} and the closure of the {2} site",
    "weaker {0} compared to the prior year, partially offset by a ${n} million rise in {1}",
    "the failure of the {2} pump during the night shift",
    "growth in {0} driven by new {2} contracts, which was offset by reduced {1} and higher {0}",
]
EFFECTS = [
    "{0} increased ${n} million, or {n}%, compared to 2019",
    "The decrease in {0}",
    "In 2020, {0} and {1} fell",
    "The {2} line was shut for {n} days",
]


def merged(a: str, b: str) -> bool:
    documents = [document([(mention, "the outcome")]) for mention in (a, b)]
    nodes: list[set[str]] = [set(), set()]
    for edge in CausalGraph(documents).edges:
        for evidence in edge.evidence:
            nodes[evidence.position].add(edge.cause.id)
    return bool(nodes[0]) and nodes[0] == nodes[1]


def document(links: list[tuple[str, str]]) -> Result:
    text, relations = "", []
    for cause, effect in links:
        spans = []
        for part, ending in ((effect, " "), ("due to", " "), (cause, ".\n\n")):
            spans.append(Span(len(text), len(text) + len(part), part))
            text += part + ending
        relations.append(Relation(effect=spans[0], signal=spans[1], cause=spans[2], score=0.9))
    return Result(id="document", text=text, relations=tuple(relations))


def pairs(name: str) -> list[tuple[str, str, bool]]:
    read = cache(lambda file: read_text(Path(os.environ["CAUSELINK_DATA"]).parent / file))

    def mention(place: dict) -> str:
        text = read(place["file"])[place["start"] : place["end"]]
        if not hashlib.sha256(text.encode()).hexdigest().startswith(place["sha256"]):
            sys.exit(f"{place['file']} is not the text that was labelled.")
        return text

    rows = map(json.loads, (ROOT / "data" / "checks" / f"{name}.jsonl").read_text().splitlines())
    return [(mention(row["a"]), mention(row["b"]), row["same"]) for row in rows]


def merge(name: str = "merge") -> None:
    outcomes = [(merged(a, b), same) for a, b, same in pairs(name)]
    right, wrong, missed = map(outcomes.count, [(True, True), (True, False), (False, True)])
    scores = {
        "precision": round(100 * right / max(1, right + wrong), 1),
        "recall": round(100 * right / (right + missed), 1),
        "pairs": len(outcomes),
        "merged_rightly": right,
        "merged_wrongly": wrong,
        "missed": missed,
    }
    print(scores)
    figures = {"kind": "graph-merge", "split": f"data/checks/{name}.jsonl", "scores": scores}
    write_results(ROOT / "results" / "graph" / f"{name}.json", figures)


def invented(relations: int) -> list[Result]:
    """Sentences shaped like those of filings, about a vocabulary that grows with their number."""
    rng = random.Random(SEED)
    syllables = [a + b for a in "bdfgklmnprtvz" for b in "aiou"]
    names = ["".join(rng.choices(syllables, k=3)) for _ in range(relations // 5)]

    def phrase(templates: list[str]) -> str:
        # A few names are common and most are rare, as in real text.
        drawn = [names[int(len(names) ** rng.random()) - 1] for _ in range(3)]
        things = [f"{name} {rng.choice(MEASURES)}" for name in drawn[:2]]
        return rng.choice(templates).format(*things, drawn[2], n=rng.randrange(2, 900))

    return [
        document([(phrase(CAUSES), phrase(EFFECTS)) for _ in range(RELATIONS_PER_DOCUMENT)])
        for _ in range(relations // RELATIONS_PER_DOCUMENT)
    ]


def scale(relations: str = "100000") -> None:
    runs = []
    for size in (int(relations) // 10, int(relations)):
        results = invented(size)
        wall, cpu = time.perf_counter(), time.process_time()
        graph = CausalGraph(results)
        runs.append(
            {
                "relations": size,
                "seconds": round(time.perf_counter() - wall, 1),
                "cpu_seconds": round(time.process_time() - cpu, 1),
                "nodes": len(graph.nodes),
                "edges": len(graph.edges),
            }
        )
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    scores = {
        "runs": runs,
        "cpu_ratio": round(runs[1]["cpu_seconds"] / runs[0]["cpu_seconds"], 1),
        "peak_megabytes": round(peak * (1 if sys.platform == "darwin" else 1024) / 1e6),
    }
    print(scores)
    figures = {"kind": "graph-scale", "seed": SEED, "scores": scores}
    write_results(ROOT / "results" / "graph" / "scale.json", figures)


if __name__ == "__main__":
    commands = {"merge": merge, "scale": scale}
    if len(sys.argv) < 2 or sys.argv[1] not in commands:
        sys.exit(__doc__)
    commands[sys.argv[1]](*sys.argv[2:])
