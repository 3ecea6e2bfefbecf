"""Markdown tables from the results files of a grid."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean, pstdev

from scipy.stats import ttest_rel

from causelink.training.experiment.grid import Cell, Grid, Row, Table, slug, table_cells
from causelink.training.markdown import markdown_table
from causelink.training.recipe import LEAK_NOTE

_MEASURES = {"precision": "P", "recall": "R", "f1": "F1"}
COLUMNS = {
    "spans": {
        "precision": "Precision",
        "recall": "Recall",
        "f1": "F1",
        "exact_match": "Exact match",
    },
    "events": {
        **{f"within_{key}": f"Within {name}" for key, name in _MEASURES.items()},
        **{f"across_{key}": f"Across {name}" for key, name in _MEASURES.items()},
        **_MEASURES,
        "directed_f1": "Directed F1",
    },
}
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
    cells = table_cells(table, base)
    recipes = [own[0].recipe for own in cells.values()]
    rows = list(_variants(cells, results))
    baseline, finished = rows[0][1], [run for _, runs in rows for run in runs if run]
    known = COLUMNS[recipes[0].task]
    columns = {m: name for m, name in known.items() if all(m in run for run in finished)}
    if "within_f1" in columns and "across_f1" not in columns:  # the two would be the same
        columns = {m: name for m, name in columns.items() if not m.startswith("within_")}
    tested = [m for m in TESTED if m in columns and len(baseline) > 1 and len(cells) > 1]
    with_interval = recipes[0].task == "events" and len(baseline) == 1
    lines = []
    for label, runs in rows:
        done = [figures for figures in runs if figures]
        means = [f"{100 * fmean(run[m] for run in done):.1f}" if done else "" for m in columns]
        tests = ["" if (p := paired_p(runs, baseline, m)) is None else f"{p:.3f}" for m in tested]
        if with_interval:
            tests = ["".join(f"{100 * r['f1_low']:.1f} to {100 * r['f1_high']:.1f}" for r in done)]
        lines.append([label, f"{len(done)} of {len(runs)}", *means, *tests])
    header = ["Recipe" + f", {table.vary}" * bool(table.vary), "Runs", *columns.values()]
    header += ["95% interval of F1"] if with_interval else [f"p, {columns[m]}" for m in tested]
    parts = [markdown_table(header, lines)]
    if any(recipe.leaks_labels for recipe in recipes):
        parts.append(LEAK_NOTE)
    if table.plot and finished:
        parts.append(f"![{table.title}]({slug(table.title)}.png)")
    return "\n\n".join(parts)


def _variants(cells: dict[Row, list[Cell]], results: Path) -> Iterator[tuple[str, Runs]]:
    stored = {row: [cell.results(results) or {} for cell in own] for row, own in cells.items()}
    for row, runs in stored.items():
        tests = [run.get("test", {}) for run in runs]
        for variant in dict.fromkeys(["default", *(key for test in tests for key in test)]):
            label = row.label if variant == "default" else f"{row.label}, {variant}"
            yield label, [test.get(variant) for test in tests]
    if any(guesses := [run.get("always_causal") for run in next(iter(stored.values()))]):
        yield 'always "causal"', guesses
