"""`causelink train` and `causelink export`."""

from pathlib import Path

import click

from causelink.errors import require_train_extra


@click.command()
@click.argument("recipe", type=click.Path(path_type=Path))
@click.option(
    "-o", "--output", type=click.Path(path_type=Path), help="Run folder. [default: runs/RECIPE]"
)
@click.option("--device", type=click.Choice(["auto", "cpu", "cuda"]), default="auto")
@click.option(
    "--max-batches", type=click.IntRange(min=1), help="Cut each epoch short, to try a recipe out."
)
def train(recipe: Path, output: Path | None, device: str, max_batches: int | None) -> None:
    """Train the model that a TOML recipe describes.

    Run the same command again to resume a run that was stopped.
    """
    require_train_extra("Training")
    from causelink.training import pretrained, run

    pretrained.quieten()
    output = output or Path("runs", recipe.stem + ("-trial" if max_batches else ""))
    best = run.train(recipe, output, device=device, max_batches=max_batches).best
    for name, figures in best["datasets"].items():
        click.echo(f"{100 * figures['f1']:5.1f}  {name}")
    click.echo(f"{100 * best['score']:5.1f}  mean overlap F1 on validation, epoch {best['epoch']}")
    click.echo(f"Next: causelink export {output} -o MODEL_FOLDER")


@click.command()
@click.argument("run", type=click.Path(path_type=Path))
@click.option(
    "-o", "--output", type=click.Path(path_type=Path), required=True, help="Model folder."
)
def export(run: Path, output: Path) -> None:
    """Write a training run's best weights as an int8 model folder that needs no PyTorch.

    Nothing is written unless the result is within one F1 point of the PyTorch model.
    """
    require_train_extra("Exporting")
    from causelink.training.export import export_run

    check = export_run(run, output)
    click.echo(
        f"Wrote {output}. Overlap F1 on validation: {100 * check['int8']['score']:.1f} in int8, "
        f"{100 * check['torch']['score']:.1f} in PyTorch."
    )
