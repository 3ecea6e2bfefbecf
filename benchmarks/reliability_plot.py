"""Draw docs/reliability.png from the span models' results."""

import json
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.stats import binomtest

ROOT = Path(__file__).parents[1]


def draw(axes: Axes, model: str) -> None:
    bins = json.loads((ROOT / f"results/span-{model}/reliability.json").read_bytes())["bins"]
    scores, right = ([row[key] for row in bins] for key in ("mean_score", "right"))
    intervals = [
        binomtest(round(row["right"] * row["relations"]), row["relations"]).proportion_ci()
        for row in bins
    ]
    axes.set(xlim=(0, 1), ylim=(0, 1), xlabel="Score", ylabel="Share right", title=model)
    axes.plot((0, 1), (0, 1), ":", color="grey", label="perfect calibration")
    axes.plot(scores, right, "o-", label="held-out data, with 95% intervals")
    axes.vlines(scores, *zip(*intervals, strict=True))
    axes.legend(loc="upper left", fontsize="small")


def main() -> None:
    figure = Figure(figsize=(8, 4), layout="constrained")
    for axes, model in zip(figure.subplots(1, 2), ("small", "base"), strict=True):
        draw(axes, model)
    figure.savefig(ROOT / "docs/reliability.png", dpi=90)


if __name__ == "__main__":
    main()
