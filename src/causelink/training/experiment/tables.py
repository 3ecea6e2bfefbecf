"""Markdown tables from the results files of a grid."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean, pstdev

from scipy.stats import ttest_rel

from causelink.training.experiment.grid import Grid, Table, table_cells
from causelink.training.markdown import markdown_table

METRICS = {"precision": "Precision", "recall": "Recall", "f1": "F1", "exact_match": "Exact match"}
TESTED = ("f1", "exact_match")

Runs = Sequence[dict[str, float] | None]
"""One variant's test figures for each seed and fold. None stands for a run still to do."""


def render_tables(grid: Grid, base: Path, results: Path) -> str:
    parts = [f"### {table.title}\n\n{_render(table, base, results)}" for table in grid.tables]
    return "\n\n".join(parts) + "\n"


def paired_p(ours: Runs, baseline: Runs, metric: str) -> float | None:
    """The two-sided paired t-test over the runs that both have, if it is defined."""
    pairs = [(a[metric], b[metric]) for a, b in zip(ours, baseline, strict=True) if a and b]
    if len(pairs) < 2 or pstdev(a - b for a, b in pairs) < 1e-12:
        return None
    return float(ttest_rel(*zip(*pairs, strict=True)).pvalue)


def _render(table: Table, base: Path, results: Path) -> str:
    rows = list(_variants(table, base, results))
    baseline = rows[0][1]
    tested = TESTED if len(baseline) > 1 and len(table.recipes) > 1 else ()
    lines = []
    for label, runs in rows:
        done = [figures for figures in runs if figures]
        means = [f"{100 * fmean(run[m] for run in done):.1f}" if done else "" for m in METRICS]
        tests = ["" if (p := paired_p(runs, baseline, m)) is None else f"{p:.3f}" for m in tested]
        lines.append([label, f"{len(done)} of {len(runs)}", *means, *tests])
    header = ["Recipe", "Runs", *METRICS.values(), *(f"p, {METRICS[m]}" for m in tested)]
    return markdown_table(header, lines)


def _variants(table: Table, base: Path, results: Path) -> Iterator[tuple[str, Runs]]:
    for name, cells in table_cells(table, base).items():
        tests = [(cell.results(results) or {}).get("test", {}) for cell in cells]
        for variant in dict.fromkeys(["default", *(key for test in tests for key in test)]):
            label = name if variant == "default" else f"{name}, {variant}"
            yield label, [test.get(variant) for test in tests]
