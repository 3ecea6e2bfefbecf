"""Plots from the results files of a grid."""

import textwrap
from pathlib import Path
from statistics import fmean
from typing import Any

from matplotlib.figure import Figure

from causelink.training.experiment.grid import Row, Table, slug, table_cells
from causelink.training.recipe import LEAK_NOTE

COLOURS = {
    "true negative": "#b0b7bd",
    "false positive": "#e69f00",
    "false negative": "#cc79a7",
    "true positive": "#0072b2",
}
CURVES = {"f1": "F1", "within_f1": "F1 within a sentence", "across_f1": "F1 across sentences"}

Stored = dict[Row, list[dict[str, Any]]]


def draw(table: Table, base: Path, results: Path) -> None:
    """Write the table's plot beside its results, if any of its runs has finished."""
    cells = table_cells(table, base)
    stored = {row: [*filter(None, (c.results(results) for c in own))] for row, own in cells.items()}
    if not (stored := {row: runs for row, runs in stored.items() if runs}):
        return
    figure = _curves(stored, table) if table.plot == "curve" else _embeddings(stored)
    figure.suptitle(table.title, parse_math=False)
    if any(own[0].recipe.leaks_labels for own in cells.values()):
        figure.supxlabel(textwrap.fill(LEAK_NOTE, 80), fontsize="small")
    figure.savefig(results / f"{slug(table.title)}.png", dpi=90)


def _curves(stored: Stored, table: Table) -> Figure:
    tests = {row: [run["test"]["default"] for run in runs] for row, runs in stored.items()}
    every = [test for own in tests.values() for test in own]
    metrics = list(CURVES) if all("across_f1" in test for test in every) else ["f1"]
    values = list(dict.fromkeys(row.value for row in tests))
    figure = Figure(figsize=(2 + 3.5 * len(metrics), 3.8), layout="constrained")
    for axes, metric in zip(
        figure.subplots(1, len(metrics), squeeze=False)[0], metrics, strict=True
    ):
        for recipe in dict.fromkeys(row.recipe for row in tests):
            rows = [row for row in tests if row.recipe == recipe]
            means = [100 * fmean(test[metric] for test in tests[row]) for row in rows]
            axes.plot([values.index(row.value) for row in rows], means, marker="o", label=recipe)
        axes.set_xticks(range(len(values)), values)
        axes.set(xlabel=table.vary, ylabel=CURVES[metric])
    figure.axes[0].legend()
    return figure


def _embeddings(stored: Stored) -> Figure:
    """The first finished run of each row."""
    columns = min(3, len(stored))
    lines = -(-len(stored) // columns)
    figure = Figure(figsize=(2 + 3 * columns, 0.6 + 3 * lines), layout="constrained")
    for number, (row, runs) in enumerate(stored.items(), 1):
        axes = figure.add_subplot(lines, columns, number, title=row.label, xticks=[], yticks=[])
        for outcome, colour in COLOURS.items():
            points = [p.split(",") for p in runs[0].get("embedding", {}).get(outcome, "").split()]
            x, y = ([float(point[n]) for point in points] for n in (0, 1))
            axes.scatter(x, y, s=9, color=colour, label=outcome if number == 1 else None)
    figure.legend(loc="outside right center")
    return figure
