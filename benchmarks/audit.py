"""Audit the bundled span model's errors on real documents, into results/audit/.

`draw NAME SEED` writes a sheet to read and a blank verdict file, outside the repository. Fill in
the verdicts as data/checks/README.md says and save them as data/checks/audit-NAME.jsonl. Then
`score NAME` needs only that file.

    precision = right / judged relations
    recall    = right / (right + beside + weight * in_empty)

`beside` is the sum over judged relations of `missed` / `extracted`, so that a passage's misses are
shared among its relations. `in_empty` is the sum of `missed` over judged empty sentences. `weight`
is the share of a stratum's relations that were judged, over the share of its empty sentences that
were. Empty sentences that are not prose are taken to hold no relation, and links between stretches
are not counted. The 95% intervals are percentiles of a bootstrap over each stratum's stretches.
"""

import argparse
import hashlib
import json
import os
import random
import re
import tempfile
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np

from causelink import Document, Extractor, Result
from causelink.models.loading import load_model
from causelink.provenance import provenance, write_results
from causelink.readers.inputs import ReadOptions, read_source
from causelink.text.sentences import sentence_ranges

ROOT = Path(__file__).parents[1]
# A stratum is named for its domain. The other files in mdna/ were trained on.
STRATA = {
    "finance": ["mdna/dal-*.txt", "sec_10k.html"],
    "general": [
        "earnings_call_caterpillar.txt",
        "federal_register_737max.pdf",
        "postmortem_mybinder.md",
        "handbook.docx",
    ],
}
SENTENCES, STRETCHES = 8, 250  # in a stretch, and at most in a stratum
SAMPLE = {"relation": 100, "empty": 50}  # from each stratum
PROSE_WORDS = 5  # in lower case, which headings and table rows seldom have
VERDICTS = ("right", "invented", "reversed", "wrong extent", "lists and tables")
SCORE_EDGES = [0.2, 0.3, 0.45, 0.6, 0.8, 1.0]
RESAMPLES = 10_000


def stretches(patterns: list[str], rng: random.Random) -> list[Document]:
    """A random choice among the runs of whole sentences that the files divide into."""
    shared = Path(os.environ["CAUSELINK_DATA"]).parent
    found = []
    for pattern in patterns:
        paths = sorted((shared / "documents").glob(pattern))
        if not paths:
            raise SystemExit(f"{shared / 'documents'} has no {pattern}.")
        for path in paths:
            [document] = read_source(str(path), ReadOptions())
            if not isinstance(document, Document):
                raise document
            sentences = sentence_ranges(document.text)
            cuts = [0, *range(rng.randint(1, SENTENCES), len(sentences), SENTENCES), len(sentences)]
            for first, after in pairwise(cuts):
                start, end = sentences[first][0], sentences[after - 1][1]
                text = document.text[start:end]
                place = {
                    "file": path.relative_to(shared).as_posix(),
                    "start": start,
                    "end": end,
                    "sha256": hashlib.sha256(text.encode()).hexdigest()[:16],
                }
                found.append(Document(id=str(len(found)), text=text, meta=place))
    return rng.sample(found, min(STRETCHES, len(found)))


def items(result: Result) -> Iterator[dict]:
    """Each relation and each sentence without one. A passage is the sentences relations join."""
    passages: list[tuple[int, int]] = []
    for start, end in sentence_ranges(result.text):
        if passages and any(r.start < start < r.end for r in result.relations):
            start = passages.pop()[0]
        passages.append((start, end))
    for start, end in passages:
        place = {**result.meta, "passage": {"start": start, "end": end}}
        inside = [r for r in result.relations if start <= r.start < end]
        for r in inside:
            yield {
                "kind": "relation",
                **place,
                "cause": {"start": r.cause.start, "end": r.cause.end},
                "effect": {"start": r.effect.start, "end": r.effect.end},
                "score": r.score,
                "extracted": len(inside),
                "verdict": None,
                "missed": None,
            }
        if not inside:
            prose = len(re.findall(r"\b[a-z]{2,}\b", result.text[start:end])) >= PROSE_WORDS
            yield {"kind": "empty" if prose else "not prose", **place, "missed": None}


def shown(row: dict, result: Result) -> str:
    """An item on the sheet. The score is left out, so that it cannot sway the verdict."""
    text, (start, end) = result.text, row["passage"].values()
    lines = [
        f"## {row['item']}. {row['kind']}, {row['file']}",
        f"{text[:start]}⟦{text[start:end]}⟧{text[end:]}",
    ]
    for r in result.relations:
        if start <= r.start < end:
            own = all(
                tuple(row[side].values()) == (span.start, span.end)
                for side, span in (("cause", r.cause), ("effect", r.effect))
            )
            lines.append(f"{'JUDGE' if own else 'also'}: [{r.cause.text}] -> [{r.effect.text}]")
    return "\n".join(lines)


def draw(name: str, seed: int) -> None:
    rng = random.Random(seed)
    rows, sheet, pools = [], [], {}
    for stratum, patterns in STRATA.items():
        results = list(Extractor(domain=stratum, tasks=["spans"]).pipe(stretches(patterns, rng)))
        found = [(item, result) for result in results for item in items(result)]
        kinds = {k: [p for p in found if p[0]["kind"] == k] for k in (*SAMPLE, "not prose")}
        pools[stratum] = {"stretches": len(results), **{k: len(v) for k, v in kinds.items()}}
        for kind, size in SAMPLE.items():
            pool = kinds[kind]
            for n in sorted(rng.sample(range(len(pool)), min(size, len(pool)))):
                item, result = pool[n]
                rows.append({"item": len(rows) + 1, "stratum": stratum, **item})
                sheet.append(shown(rows[-1], result))
    model = load_model("small").config.identity()
    header = {**provenance(), "model": model, "seed": seed, "drawn_from": pools}
    folder = Path(tempfile.mkdtemp(prefix=f"audit-{name}-"))
    (folder / "sheet.md").write_text("\n\n".join(sheet) + "\n", encoding="utf-8")
    lines = "".join(json.dumps(row) + "\n" for row in (header, *rows))
    (folder / f"audit-{name}.jsonl").write_text(lines, encoding="utf-8")
    print(f"{json.dumps(pools)}\nThe sheet and the blank verdicts are in {folder}.")


def by_stretch(rows: list[dict], pool: dict[str, int]) -> np.ndarray:
    """For each stretch of one stratum: its right, judged and estimated true relations."""
    share = {kind: sum(row["kind"] == kind for row in rows) / pool[kind] for kind in SAMPLE}
    sums: dict[tuple[str, int], np.ndarray] = {}
    for row in rows:
        if row["kind"] == "relation":
            right = row["verdict"] == "right"
            terms = [right, 1, right + row["missed"] / row["extracted"]]
        else:
            terms = [0, 0, row["missed"] * share["relation"] / share["empty"]]
        stretch = row["file"], row["start"]
        sums[stretch] = sums.get(stretch, 0) + np.array(terms, dtype=float)
    return np.array(list(sums.values()))


def figures(rows: list[dict], pools: dict[str, dict[str, int]], seed: int) -> dict:
    """The figures over the strata in `pools`."""
    rows = [row for row in rows if row["stratum"] in pools]
    relations, empty = ([row for row in rows if row["kind"] == kind] for kind in SAMPLE)
    tables = [by_stretch([r for r in rows if r["stratum"] == s], pools[s]) for s in pools]
    rng = np.random.default_rng(seed)
    total = sum(table.sum(axis=0) for table in tables)
    again = sum(rng.choice(table, (RESAMPLES, len(table))).sum(axis=1) for table in tables)
    right = np.array([row["verdict"] == "right" for row in relations])
    bins = np.digitize([row["score"] for row in relations], SCORE_EDGES[1:-1])
    return {
        "relations": len(relations),
        "verdicts": {v: sum(row["verdict"] == v for row in relations) for v in VERDICTS},
        "patterns": dict(Counter(r["pattern"] for r in relations if "pattern" in r).most_common()),
        "missed_beside": sum(row["missed"] / row["extracted"] for row in relations),
        "empty_sentences": len(empty),
        "missed_in_empty": sum(row["missed"] for row in empty),
        "precision": total[0] / total[1],
        "precision_interval": np.quantile(again[:, 0] / again[:, 1], [0.025, 0.975]).tolist(),
        "recall": total[0] / total[2],
        "recall_interval": np.quantile(again[:, 0] / again[:, 2], [0.025, 0.975]).tolist(),
        "by_score": [
            {
                "from": SCORE_EDGES[n],
                "to": SCORE_EDGES[n + 1],
                "relations": int((bins == n).sum()),
                "right": int(right[bins == n].sum()),
            }
            for n in map(int, np.unique(bins))
        ],
    }


def score(name: str) -> None:
    path = ROOT / "data" / "checks" / f"audit-{name}.jsonl"
    header, *rows = map(json.loads, path.read_text(encoding="utf-8").splitlines())
    for row in rows:
        if row["missed"] is None or (row["kind"] == "relation" and row["verdict"] not in VERDICTS):
            raise SystemExit(f"{path}: item {row['item']} lacks `missed` or a known `verdict`.")
    pools, seed = header["drawn_from"], header["seed"]
    scores = {stratum: figures(rows, {stratum: pool}, seed) for stratum, pool in pools.items()}
    scores["all"] = figures(rows, pools, seed)
    print(json.dumps(scores, indent=2))
    context = {"kind": "audit", "labels": "model-labelled", **header}
    write_results(ROOT / "results" / "audit" / f"{name}.json", {**context, "scores": scores})


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    commands = parser.add_subparsers(dest="command", required=True)
    drawing = commands.add_parser("draw")
    drawing.add_argument("name")
    drawing.add_argument("seed", type=int)
    commands.add_parser("score").add_argument("name")
    options = parser.parse_args()
    if options.command == "draw":
        draw(options.name, options.seed)
    else:
        score(options.name)


if __name__ == "__main__":
    main()
