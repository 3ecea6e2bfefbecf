"""Rewrite the tables in the docs and the README from the files in results/."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean

from scipy.stats import ttest_rel

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
MODELS = ("small", "base")
SPAN_MEASURES = (
    ("Causal News Corpus", "overlap F1 of spans", "causal-news-corpus", "f1"),
    ("SocioCausaNet", "overlap F1 of spans", "sociocausanet", "f1"),
    ("FinCausal 2022", "overlap F1 of spans", "fincausal-2022", "f1"),
    ("FinCausal 2021", "exact match of spans", "fincausal-2021", "exact_match"),
)
EVENT_COLUMNS = {
    "precision": "Precision",
    "recall": "Recall",
    "f1": "F1",
    "directed_f1": "Directed F1",
    "within_f1": "F1 within a sentence",
    "across_f1": "F1 across",
}


def load(name: str) -> dict:
    return json.loads((ROOT / "results" / f"{name}.json").read_text(encoding="utf-8"))


def percent(scores: dict, *keys: str) -> list[str]:
    return [f"{100 * scores[key]:.1f}" for key in keys]


def machine(results: dict) -> str:
    return "On {cores} cores of an {processor}".format(**results["hardware"])


def headline() -> list[list]:
    def cell(task: str, model: str, name: str, key: str) -> str:
        return percent(load(f"{task}-{model}/{name}")["scores"], key)[0]

    links = ("MECI", "directed F1 of links between given events", "meci", "directed_f1")
    return [["Held-out data", "Measure", *(f"`{model}`" for model in MODELS)]] + [
        [data, measure, *(cell(task, model, name, key) for model in MODELS)]
        for task, measures in (("span", SPAN_MEASURES), ("event", [links]))
        for data, measure, name, key in measures
    ]


def by_model(task: str, labels: dict[str, str]) -> Iterator[tuple[list[str], dict]]:
    """Each model's results on each set, with the two cells that start its row."""
    for name, label in labels.items():
        for n, model in enumerate(MODELS):
            yield ["" if n else label, f"`{model}`"], load(f"{task}-{model}/{name}")


def accuracy() -> list[list]:
    labels = {
        "causal-news-corpus": "Causal News Corpus, dev",
        "sociocausanet": "SocioCausaNet, val",
        "fincausal-2022": "FinCausal 2022, a fifth",
        "new-wording": "the same, new wording only",
    }
    return [["Held-out data", "Model", "Relations", "Precision", "Recall", "Overlap F1"]] + [
        [*cells, run["scores"]["gold"], *percent(run["scores"], "precision", "recall", "f1")]
        for cells, run in by_model("span", labels)
    ]


def fincausal() -> list[list]:
    columns = {
        "exact_match": "Exact match",
        "exact_match_any_order": "Exact match, rows in any order",
        "f1": "Token F1",
    }
    return [["Held-out data", "Model", "Rows", *columns.values()]] + [
        [*cells, run["scores"]["rows"], *percent(run["scores"], *columns)]
        for cells, run in by_model("span", {"fincausal-2021": "FinCausal 2021, a fifth"})
    ]


def audit() -> list[list]:
    scores = load("audit/after")["scores"]

    def with_interval(figures: dict, key: str) -> str:
        low, high = figures[f"{key}_interval"]
        return f"{100 * figures[key]:.0f} ({100 * low:.0f} to {100 * high:.0f})"

    return [["Documents", "Precision", "Recall", "Invented", "Wrong extent", "Reversed"]] + [
        [
            label,
            *(with_interval(scores[domain], key) for key in ("precision", "recall")),
            (verdicts := scores[domain]["verdicts"])["invented"],
            verdicts["wrong extent"] + verdicts["lists and tables"],
            verdicts["reversed"],
        ]
        for domain, label in (
            ("finance", "Filings, in `finance`"),
            ("general", "A regulation, a call, an incident report"),
        )
    ]


def probes() -> list[list]:
    return [["Model", "Passed", "Failed"]] + [
        [model, "{passed} of {probes}".format(**run["scores"]), "<br>".join(run["failed"])]
        for (_, model), run in by_model("span", {"probes": ""})
    ]


def calibration() -> list[list]:
    return [["Model", "Score", "Relations", "Mean score (%)", "Right (%)"]] + [
        [
            "" if n else model,
            "{from} to {to}".format(**row),
            row["relations"],
            *percent(row, "mean_score", "right"),
        ]
        for (_, model), run in by_model("span", {"reliability": ""})
        for n, row in enumerate(run["bins"])
    ]


def speed() -> list[list]:
    results = load("speed/span-small")
    runs = results["scores"], results["scores"]["with_events"]
    return [
        [machine(results), "Spans", "And events"],
        [
            f"A filing of {results['words']:,} words, whole process",
            *(f"{r['seconds']:.1f} s" for r in runs),
        ],
        [
            "Times faster than a bare bert-base-cased pass",
            *(f"{r['times_faster']:.1f}" for r in runs),
        ],
        ["Tokens that pass the screen", "{:.0%}".format(runs[0]["tokens_past_screen"]), ""],
        [
            "The layers' share of the bare int8 rate",
            "{:.0%}".format(runs[0]["share_of_int8_rate"]),
            "",
        ],
        ["Peak memory", *(f"{run['peak_megabytes']} MB" for run in runs)],
        ["Start to first result on one sentence", "", f"{runs[0]['first_result_seconds']:.1f} s"],
    ]


def own_data() -> list[list]:
    without, own = (load(f"own-data/{name}")["scores"] for name in ("without", "with"))
    return [
        ["Held-out data", "Measure", "Public corpora alone", "And the project's labels"],
        *(
            [data, measure, *percent(without[name], key), *percent(own[name], key)]
            for data, measure, name, key in SPAN_MEASURES
        ),
        ["Probes", "passed", without["probes"]["passed"], own["probes"]["passed"]],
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


def folds(pattern: str, key: str = "default") -> dict:
    """The mean test figures of the runs whose files match, and their number."""
    runs = [json.loads(path.read_bytes()) for path in ROOT.glob(f"results/{pattern}.json")]
    tests = [run["test"].get(key) or run[key] for run in runs]
    return {name: fmean(test[name] for test in tests) for name in tests[0]} | {"runs": len(runs)}


def event_cells(scores: dict) -> list:
    return [percent(scores, key)[0] if key in scores else "" for key in EVENT_COLUMNS]


def events() -> list[list]:
    labels = {
        "meci": "MECI dev, given mentions",
        "meci-new-articles": "the same, articles not in train",
        "meci-raw": "MECI dev, from raw text",
        "causal-timebank": "Causal-TimeBank, never trained on",
    }
    return [["Held-out data", "Model", *EVENT_COLUMNS.values()]] + [
        [*cells, *event_cells(run["scores"])] for cells, run in by_model("event", labels)
    ]


def fold_table(title: str, folder: str, labels: dict[str, str]) -> list[list]:
    return [[title, *EVENT_COLUMNS.values(), "Folds"]] + [
        [label, *event_cells(scores := folds(f"{folder}/{name}-seed*")), scores["runs"]]
        for name, label in labels.items()
    ]


def event_folds() -> list[list]:
    labels = {
        "events/topics/folds": "EventStoryLine, `topics`: `small`",
        "events/topics/levelled": "`small`, levelled",
        "events-base/topics/base-folds": "`base`, levelled",
        "events/iccl-code/folds": "EventStoryLine, `iccl-code` (leaks labels): `small`",
        "events-base/iccl-code/base-folds": "`base`",
        "events/timebank/folds": "Causal-TimeBank, `documents`: `small`",
    }
    return fold_table("Mean over folds", ".", labels)


def event_ablations() -> list[list]:
    labels = {
        "frozen": "With the whole encoder frozen",
        "contrast": "and ICCL's contrastive loss",
        "mixed": "and MECI mixed in",
        "unmasked": "but no masking of mentions",
        "no-coreference": "but no coreference",
        "one-pass": "but no second pass",
    }
    return fold_table("`topics`, levelled", "event-ablations/topics", labels)


def iccl() -> list[list]:
    def row(label: str, scores: dict, paper: float | str) -> list:
        interval = " to ".join(percent(scores, "f1_low", "f1_high"))
        return [label, *percent(scores, "precision", "recall", "f1"), interval, paper]

    storyline, timebank = "iccl-cpu/cpu", "iccl-cpu/cpu-timebank"
    return [
        ["Within a sentence", "Precision", "Recall", "F1", "95% interval", "The paper's F1"],
        *(
            row(label, folds(f"{storyline}/{name}-seed*"), paper)
            for label, name, paper in (
                ("EventStoryLine: Prompt", "prompt", 68.2),
                ("In-context", "in-context", 68.9),
                ("ProCon without demonstrations", "procon", 68.2),
                ("ProCon with demonstrations", "procon-demonstrations", 70.1),
                ("EvtCon", "evtcon", 69.0),
                ("ICCL", "iccl", 70.4),
            )
        ),
        row('Always "causal"', folds(f"{storyline}/iccl-seed*", "always_causal"), ""),
        row("Causal-TimeBank: ICCL", folds(f"{timebank}/iccl-seed*"), 65.4),
        row('Always "causal"', folds(f"{timebank}/iccl-seed*", "always_causal"), ""),
    ]


def pair_speed() -> list[list]:
    results = load("speed/event-pairs")
    scores = results["scores"]
    return [
        [machine(results), "Pairs a second"],
        ["The bundled model", f"{scores['pairs_a_second']:,}"],
        ["ICCL on RoBERTa-base", scores["reference_pairs_a_second"]],
        ["Ratio", f"{scores['times_faster']:,}"],
    ]


def tagger_row(label: str, pattern: str) -> list:
    scores = folds(f"tagger-cpu/{pattern}")
    plain = folds(f"tagger-cpu/{pattern}", "without Viterbi") if "span-model" not in pattern else {}
    without = percent(plain, "f1", "exact_match") if plain else ["", ""]
    return [label, *percent(scores, "f1", "exact_match"), *without]


TAGGER_COLUMNS = ["F1", "Exact match", "F1, no Viterbi", "Exact match, no Viterbi"]


def tagger_folds() -> list[list]:
    def each(name: str, key: str) -> list[float]:
        runs = (load(f"tagger-cpu/cpu/{name}-seed916-fold{n}") for n in range(3))
        return [run["test"]["default"][key] for run in runs]

    tests = (ttest_rel(each("proposed", k), each("baseline", k)) for k in ("f1", "exact_match"))
    return [
        ["MiniLM-L6, three folds", *TAGGER_COLUMNS],
        *(tagger_row(f"`{name}`", f"cpu/{name}-seed*") for name in ("baseline", "proposed")),
        ["p, paired t-test", *(f"{test.pvalue:.2f}" for test in tests), "", ""],
    ]


def tagger_recipes() -> list[list]:
    paper = {  # its Table 1, with bert-base-cased
        "baseline": (95.76, 88.18),
        "no-pos": (95.68, 88.07),
        "baseline-pos": (95.70, 88.24),
        "no-bilstm": (95.73, 88.20),
        "no-node-features": (95.72, 88.06),
        "proposed": (95.89, 88.35),
    }
    rows = [(f"`{name}`", f"cpu/{name}", paper.get(name)) for name in (*paper, "joined")]
    rows.append(("`proposed` on bert-base-cased", "cpu-base/proposed", paper["proposed"]))
    rows.append(("`span-model`, the bundled design", "cpu/span-model", None))
    return [["The first fold", *TAGGER_COLUMNS, "The paper's F1 / exact match"]] + [
        [
            *tagger_row(label, f"{name}-seed916-fold0"),
            "{:.2f} / {:.2f}".format(*theirs) if theirs else "",
        ]
        for label, name, theirs in rows
    ]


def tagger_speed() -> list[list]:
    results = load("speed/tagger")
    labels = {
        "bundled": "The bundled model, int8",
        "cpu/baseline": "`baseline` on MiniLM-L6",
        "cpu/proposed": "`proposed` on MiniLM-L6, with parsing",
        "cpu-base/proposed": "`proposed` on bert-base-cased, with parsing",
    }
    return [[machine(results), "Milliseconds a text", "Times the bundled model's"]] + [
        [label, *results["scores"][name].values()] for name, label in labels.items()
    ]


TABLES = {
    table.__name__: table
    for table in (
        *(accuracy, fincausal, probes, calibration, speed, growth, encoders, fine_tuning),
        *(audit, stance, merging, building, events, event_folds, event_ablations, iccl, pair_speed),
        *(headline, own_data, tagger_folds, tagger_recipes, tagger_speed),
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
