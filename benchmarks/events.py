"""Score an event model on held-out data, into results/event-MODEL/.

Usage: python benchmarks/events.py [small|base]
"""

import sys
from pathlib import Path

from causelink.cli import main as causelink
from causelink.corpora.catalogue import find_corpus
from causelink.corpora.splits import group_of
from causelink.event_evaluation import score_linker
from causelink.models.loading import load_event_model
from causelink.provenance import write_results


def main(size: str = "small") -> None:
    results = Path(__file__).parents[1] / "results" / f"event-{size}"
    for name, *arguments in (
        ("meci", "meci"),
        ("meci-raw", "meci", "--detect"),
        ("causal-timebank", "causal-timebank"),
    ):
        output = str(results / f"{name}.json")
        options = ["--model", size, "--json", "-o", output, "--gold", *arguments]
        causelink(["evaluate", *options], standalone_mode=False)
    model, splits = load_event_model(size), find_corpus("meci").load()
    seen = set(map(group_of, splits["train"] + splits["validation"]))
    new = [document for document in splits["test"] if group_of(document) not in seen]
    write_results(
        results / "meci-new-articles.json",
        {
            "kind": "evaluation",
            "split": f"the {len(new)} documents of MECI dev from articles that are not in train",
            "model": model.config.identity(),
            "scores": score_linker(new, model.link, model.domain("general")),
        },
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
