"""Score a span model on every held-out set, into results/span-MODEL/.

Usage: python benchmarks/accuracy.py [small|base]
"""

import json
import sys
from pathlib import Path

import numpy as np

from causelink import Extractor
from causelink.cli import main as causelink
from causelink.corpora.catalogue import find_corpus
from causelink.corpora.splits import word_runs
from causelink.models.loading import load_model
from causelink.provenance import write_results
from causelink.scoring.overlap import judge, overlap_scores
from causelink.scoring.probes import failed_probes

ROOT = Path(__file__).parents[1]
CORPORA = {
    "fincausal-2021": "fincausal",
    "fincausal-2022": "overlap",
    "causal-news-corpus": "overlap",
    "sociocausanet": "overlap",
}
SCORE_EDGES = [0.2, 0.4, 0.6, 0.75, 0.85, 0.95, 1.0]


def probes(model: str) -> dict:
    lines = (ROOT / "tests/fixtures/probes.jsonl").read_text(encoding="utf-8").splitlines()
    cases = list(map(json.loads, lines))
    failed = failed_probes(
        cases, Extractor(model, tasks=["spans"]).pipe(case["text"] for case in cases)
    )
    return {
        "scores": {"passed": len(cases) - len(failed), "probes": len(cases)},
        "failed": [case["text"] for case in failed],
    }


def new_wording(model: str) -> dict:
    """FinCausal 2022 without the texts that repeat a training text's wording with new figures."""
    splits = find_corpus("fincausal-2022").load()
    seen = [word_runs(document.text) for document in splits["train"]]
    gold = [
        document
        for document in splits["test"]
        for runs in [word_runs(document.text)]
        if not any(2 * len(runs & old) > len(runs) for old in seen)
    ]
    results = Extractor(model, domain="finance", tasks=["spans"]).pipe(gold)
    return {"texts": len(gold), "scores": overlap_scores(gold, [r.relations for r in results])}


def reliability(model: str) -> dict:
    """How often relations are right, by score, over the held-out sets together."""
    judged = []
    for corpus in map(find_corpus, CORPORA):
        gold = corpus.load()["test"]
        extractor = Extractor(
            model, domain=corpus.domain, threshold=SCORE_EDGES[0], tasks=["spans"]
        )
        judged += judge(gold, [result.relations for result in extractor.pipe(gold)])
    scores, right = np.array(judged).T
    bins = np.digitize(scores, SCORE_EDGES[1:-1])
    return {
        "bins": [
            {
                "from": SCORE_EDGES[n],
                "to": SCORE_EDGES[n + 1],
                "relations": int((bins == n).sum()),
                "mean_score": scores[bins == n].mean(),
                "right": right[bins == n].mean(),
            }
            for n in map(int, np.unique(bins))
        ]
    }


def main(model: str = "small") -> None:
    results = ROOT / "results" / f"span-{model}"
    context = {"split": "test", "model": load_model(model).config.identity()}
    for name, metric in CORPORA.items():
        print(f"\n{name}")
        output = str(results / f"{name}.json")
        options = ["--model", model, "--gold", name, "--metric", metric, "-o", output]
        causelink(["evaluate", *options], standalone_mode=False)
    for measure in (probes, new_wording, reliability):
        figures = measure(model)
        print(f"\n{measure.__name__}: {figures}")
        name = measure.__name__.replace("_", "-")
        write_results(results / f"{name}.json", {"kind": name, **context, **figures})


if __name__ == "__main__":
    main(*sys.argv[1:])
