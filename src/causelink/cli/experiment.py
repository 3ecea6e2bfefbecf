"""`causelink experiment`."""

from pathlib import Path

import click

from causelink.cli.terminal import report
from causelink.errors import require_train_extra


@click.command()
@click.argument("grid_file", metavar="GRID", type=click.Path(path_type=Path))
@click.option(
    "-o", "--output", type=click.Path(path_type=Path), help="Results. [default: results/GRID]"
)
@click.option("--device", type=click.Choice(["auto", "cpu", "cuda"]), default="auto")
@click.option("--plan", is_flag=True, help="Estimate the time and write the tables, but no more.")
def experiment(grid_file: Path, output: Path | None, device: str, plan: bool) -> None:
    """Train and test a grid of recipes, folds and seeds, and write its tables and plots.

    Run the same command again to go on where it stopped.
    """
    require_train_extra("An experiment")
    from causelink.training import pretrained
    from causelink.training.experiment.grid import read_grid, table_cells
    from causelink.training.experiment.running import estimate_seconds, run_cell
    from causelink.training.experiment.tables import render_tables

    pretrained.quieten()
    grid, base = read_grid(grid_file), grid_file.parent
    if any(table.plot for table in grid.tables):
        require_train_extra("Plotting", "matplotlib")
    results = output or Path("results", grid_file.stem)
    cells = {
        cell.name: cell
        for table in grid.tables
        # Fold by fold, so that an unfinished grid already has pairs to compare.
        for same_fold in zip(*table_cells(table, base).values(), strict=True)
        for cell in same_fold
    }
    pending = [cell for cell in cells.values() if not cell.results(results)]

    def write_tables() -> str:
        tables = render_tables(grid, base, results)
        results.mkdir(parents=True, exist_ok=True)
        (results / "tables.md").write_text(tables, encoding="utf-8")
        for table in (table for table in grid.tables if table.plot):
            from causelink.training.experiment.plots import draw

            draw(table, base, results)
        return tables

    minutes = estimate_seconds(pending, device) / 60
    report("info", f"{len(pending)} of {len(cells)} runs to do: about {minutes:.0f} minutes.")
    for number, cell in enumerate([] if plan else pending, 1):
        report("info", f"Run {number} of {len(pending)}: {cell.name}")
        work = Path("runs", grid_file.stem)
        run_cell(cell, results, work, device=device, keep_model=grid.keep_models)
        write_tables()
    click.echo(write_tables(), nl=False)
