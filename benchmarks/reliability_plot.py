"""Draw docs/reliability.png from the bundled span model's results."""

import json
from pathlib import Path

from matplotlib.figure import Figure
from scipy.stats import binomtest

ROOT = Path(__file__).parents[1]


def main() -> None:
    bins = json.loads((ROOT / "results/span-small/reliability.json").read_bytes())["bins"]
    scores, right = ([row[key] for row in bins] for key in ("mean_score", "right"))
    intervals = [
        binomtest(round(row["right"] * row["relations"]), row["relations"]).proportion_ci()
        for row in bins
    ]
    figure = Figure(figsize=(4, 4), layout="constrained")
    axes = figure.add_subplot(xlim=(0, 1), ylim=(0, 1), xlabel="Score", ylabel="Share right")
    axes.plot((0, 1), (0, 1), ":", color="grey", label="perfect calibration")
    axes.plot(scores, right, "o-", label="held-out data, with 95% intervals")
    axes.vlines(scores, *zip(*intervals, strict=True))
    axes.legend(loc="upper left", fontsize="small")
    figure.savefig(ROOT / "docs/reliability.png", dpi=90)


if __name__ == "__main__":
    main()
