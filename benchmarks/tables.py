"""Rewrite the tables in the docs and the README from the files in results/."""

import json
import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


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
    results, stance = load("span-small/probes"), load("stance")["scores"]["probes"]
    passed = "{passed} of {probes}".format
    return [
        ["Probes", "Passed", "Failed"],
        ["Spans", passed(**results["scores"]), "<br>".join(results["failed"])],
        ["Stance and polarity", passed(**stance), ""],
    ]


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


def growth() -> list[list]:
    scores = load("speed/scaling")["scores"]

    def both(case: str, key: str) -> str:
        return " → ".join(f"{scores[case][size][key]:,}" for size in ("small", "large"))

    keys = ("characters", "seconds", "peak_megabytes")
    cases = {
        "filing": "One filing, then ten in one file",
        "rows": "1,000 rows, then 10,000",
        "no_full_stop": "No full stop",
        "no_space": "No space",
    }
    folder = scores["folder"]
    return [
        ["Input", "Characters", "Seconds", "Peak MB"],
        *([label, *(both(case, key) for key in keys)] for case, label in cases.items()),
        [f"A folder of {folder['documents']} filings", *(f"{folder[key]:,}" for key in keys)],
    ]


def fine_tuning() -> list[list]:
    scores = load("fine-tuning")["scores"]
    return [["Model", "Precision", "Recall", "Overlap F1"]] + [
        [label, *percent(scores[key], "precision", "recall", "f1")]
        for key, label in (("before", "Bundled"), ("after", "Fine-tuned and exported"))
    ]


def stance() -> list[list]:
    scores = load("stance")["scores"]
    rows = {"Given spans": scores["given_spans"]}
    rows |= {f"Extracted, `{name}`": figures for name, figures in scores["end_to_end"].items()}
    classes = ("asserted", "hedged", "denied")
    return [["Spans", "Relations", "Stance, macro", *classes, "Polarity, macro"]] + [
        [
            label,
            row["relations"],
            *percent(row["stance"], "macro_f1"),
            *(percent(row["stance"]["classes"][name], "f1")[0] for name in classes),
            *percent(row["polarity"], "macro_f1"),
        ]
        for label, row in rows.items()
    ]


def merging() -> list[list]:
    return [["Pairs", "Number", "Precision", "Recall"]] + [
        [label, *(load(f"graph/{name}")["scores"][key] for key in ("pairs", "precision", "recall"))]
        for name, label in (("merge", "held out"), ("merge-dev", "used to write the rules"))
    ]


def building() -> list[list]:
    return [["Invented relations", "Nodes", "Edges", "Seconds to build"]] + [
        [f"{run[key]:,}" for key in ("relations", "nodes", "edges", "seconds")]
        for run in load("graph/scale")["scores"]["runs"]
    ]


TABLES = {
    table.__name__: table
    for table in (
        *(accuracy, fincausal, probes, calibration, speed, growth, encoders, fine_tuning),
        *(stance, merging, building),
    )
}


def render(match: re.Match) -> str:
    header, *rows = TABLES[match[1]]()
    lines = (f"| {' | '.join(map(str, row))} |" for row in (header, ["---"] * len(header), *rows))
    return "\n".join([f"<!-- table: {match[1]} -->", *lines, "<!-- end -->"])


def refreshed(page: str) -> str:
    return re.sub(r"<!-- table: (\w+) -->.*?<!-- end -->", render, page, flags=re.DOTALL)


if __name__ == "__main__":
    for path in PAGES:
        path.write_text(refreshed(path.read_text(encoding="utf-8")), encoding="utf-8")
