"""Train the span model with and without the project's own labels, and score both on held-out data.

Repeat the command to resume it.
"""

import json
import tempfile
from pathlib import Path

from accuracy import CORPORA, ROOT, probes

from causelink.cli import main as causelink
from causelink.provenance import write_results


def held_out_scores(model: Path) -> dict:
    scores = {"probes": probes(str(model))["scores"]}
    with tempfile.TemporaryDirectory() as folder:
        for corpus, metric in CORPORA.items():
            output = Path(folder, corpus)
            options = ["--model", model, "--gold", corpus, "--metric", metric, "-o", output]
            causelink(["evaluate", *map(str, options)], standalone_mode=False)
            scores[corpus] = json.loads(output.read_bytes())["scores"]
    return scores


def main() -> None:
    for name in ("without", "with"):
        recipe, run = ROOT / f"recipes/own-data/{name}.toml", ROOT / f"runs/own-data-{name}"
        causelink(["train", str(recipe), "-o", str(run)], standalone_mode=False)
        training = json.loads((run / "results.json").read_bytes())
        write_results(
            ROOT / f"results/own-data/{name}.json",
            {
                "kind": "own-data",
                "split": "test",
                **{key: training[key] for key in ("recipe", "seed", "minutes", "history")},
                "scores": held_out_scores(run / "model"),
            },
        )


if __name__ == "__main__":
    main()
