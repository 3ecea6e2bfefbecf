"""Score the bundled model on every held-out set, into results/span-small/."""

import json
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
RESULTS = ROOT / "results" / "span-small"
CORPORA = {
    "fincausal-2021": "fincausal",
    "fincausal-2022": "overlap",
    "causal-news-corpus": "overlap",
    "sociocausanet": "overlap",
}
SCORE_EDGES = [0.2, 0.4, 0.6, 0.75, 0.85, 0.95, 1.0]


def probes() -> dict:
    lines = (ROOT / "tests/fixtures/probes.jsonl").read_text(encoding="utf-8").splitlines()
    cases = [case for case in map(json.loads, lines) if case["kind"] != "stance"]
    failed = failed_probes(cases, Extractor(tasks=["spans"]).pipe(case["text"] for case in cases))
    return {
        "scores": {"passed": len(cases) - len(failed), "probes": len(cases)},
        "failed": [case["text"] for case in failed],
    }


def new_wording() -> dict:
    """FinCausal 2022 without the texts that repeat a training text's wording with new figures."""
    splits = find_corpus("fincausal-2022").load()
    seen = [word_runs(document.text) for document in splits["train"]]
    gold = [
        document
        for document in splits["test"]
        for runs in [word_runs(document.text)]
        if not any(2 * len(runs & old) > len(runs) for old in seen)
    ]
    results = Extractor(domain="finance", tasks=["spans"]).pipe(gold)
    return {"texts": len(gold), "scores": overlap_scores(gold, [r.relations for r in results])}


def reliability() -> dict:
    """How often relations are right, by score, over the held-out sets together."""
    judged = []
    for corpus in map(find_corpus, CORPORA):
        gold = corpus.load()["test"]
        results = Extractor(domain=corpus.domain, threshold=SCORE_EDGES[0], tasks=["spans"]).pipe(
            gold
        )
        judged += judge(gold, [result.relations for result in results])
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


def main() -> None:
    context = {"split": "test", "model": load_model("small").config.identity()}
    for name, metric in CORPORA.items():
        print(f"\n{name}")
        output = str(RESULTS / f"{name}.json")
        causelink(
            ["evaluate", "--gold", name, "--metric", metric, "-o", output], standalone_mode=False
        )
    for measure in (probes, new_wording, reliability):
        figures = measure()
        print(f"\n{measure.__name__}: {figures}")
        name = measure.__name__.replace("_", "-")
        write_results(RESULTS / f"{name}.json", {"kind": name, **context, **figures})


if __name__ == "__main__":
    main()
