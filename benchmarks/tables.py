"""Rewrite the tables in docs/results.md and README.md from the files in results/."""

import json
import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
PAGES = ("docs/results.md", "README.md")


def load(name: str) -> dict:
    return json.loads((ROOT / "results" / f"{name}.json").read_text(encoding="utf-8"))


def percent(scores: dict, *keys: str) -> list[str]:
    return [f"{100 * scores[key]:.1f}" for key in keys]


def accuracy() -> list[list]:
    rows = [["Held-out data", "Relations", "Precision", "Recall", "Overlap F1"]]
    for label, name in (
        ("Causal News Corpus, dev", "causal-news-corpus"),
        ("SocioCausaNet, val", "sociocausanet"),
        ("FinCausal 2022, a fifth", "fincausal-2022"),
        ("the same, new wording only", "new-wording"),
    ):
        scores = load(f"span-small/{name}")["scores"]
        rows.append([label, scores["gold"], *percent(scores, "precision", "recall", "f1")])
    return rows


def fincausal() -> list[list]:
    scores = load("span-small/fincausal-2021")["scores"]
    figures = percent(scores, "exact_match", "exact_match_any_order", "f1")
    return [
        ["Held-out data", "Rows", "Exact match", "Exact match, rows in any order", "Token F1"],
        ["FinCausal 2021, a fifth", scores["rows"], *figures],
    ]


def probes() -> list[list]:
    results = load("span-small/probes")
    passed = "{passed} of {probes}".format(**results["scores"])
    return [["Passed", "Failed"], [passed, "<br>".join(results["failed"]) or "none"]]


def calibration() -> list[list]:
    return [["Score", "Relations", "Mean score (%)", "Right (%)"]] + [
        [f"{row['from']} to {row['to']}", row["relations"], *percent(row, "mean_score", "right")]
        for row in load("span-small/reliability")["bins"]
    ]


def speed() -> list[list]:
    results = load("speed/span-small")
    scores = results["scores"]
    return [
        ["On {cores} cores of an {processor}".format(**results["hardware"]), ""],
        [f"A filing of {results['words']:,} words, whole process", f"{scores['seconds']:.1f} s"],
        ["Times faster than a bare bert-base-cased pass", f"{scores['times_faster']:.1f}"],
        ["Peak memory", f"{scores['peak_megabytes']} MB"],
        ["Start to first result on one sentence", f"{scores['first_result_seconds']:.1f} s"],
    ]


def encoders() -> list[list]:
    rows = [["Encoder", "Layers", "Mean overlap F1 on validation"]]
    for path in sorted((ROOT / "results/encoders").glob("*.json")):
        results = load(f"encoders/{path.stem}")
        model = results["recipe"]["model"]
        rows.append([model["encoder"], model["layers"], *percent(results["history"][-1], "score")])
    return rows


TABLES = {f.__name__: f for f in (accuracy, fincausal, probes, calibration, speed, encoders)}


def render(match: re.Match) -> str:
    header, *rows = TABLES[match[1]]()
    lines = (f"| {' | '.join(map(str, row))} |" for row in (header, ["---"] * len(header), *rows))
    return "\n".join([f"<!-- table: {match[1]} -->", *lines, "<!-- end -->"])


def refreshed(page: str) -> str:
    return re.sub(r"<!-- table: (\w+) -->.*?<!-- end -->", render, page, flags=re.DOTALL)


if __name__ == "__main__":
    for name in PAGES:
        path = ROOT / name
        path.write_text(refreshed(path.read_text(encoding="utf-8")), encoding="utf-8")
