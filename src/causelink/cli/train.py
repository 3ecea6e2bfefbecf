"""`causelink train` and `causelink export`."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from causelink.cli.terminal import report
from causelink.errors import require_train_extra

if TYPE_CHECKING:
    from causelink.training.recipe import Recipe


@click.command()
@click.argument(
    "files", nargs=-1, required=True, type=click.Path(path_type=Path), metavar="RECIPE|LABELS..."
)
@click.option("--profile", metavar="NAME", help="One of the recipe's profiles.")
@click.option("--init", metavar="small|base|FOLDER", help="Fine-tune this model.")
@click.option("--domain", metavar="general|finance", help="What LABELS follow. [default: general]")
@click.option(
    "-o", "--output", type=click.Path(path_type=Path), help="Run folder. [default: runs/NAME]"
)
@click.option("--device", type=click.Choice(["auto", "cpu", "cuda"]), default="auto")
@click.option(
    "--max-batches", type=click.IntRange(min=1), help="Cut each epoch short, to try a recipe out."
)
def train(
    *,
    files: tuple[Path, ...],
    profile: str | None,
    init: str | None,
    domain: str | None,
    output: Path | None,
    device: str,
    max_batches: int | None,
) -> None:
    """Train the model that a TOML recipe describes, or fine-tune one on your labels.

    LABELS are files or folders from brat, Label Studio, doccano or causelink, and need --init.
    Run the same command again to resume a run that was stopped.
    """
    require_train_extra("Training")
    recipe, base = _recipe(files, profile, init, domain)
    from causelink.models.folder import METHODS
    from causelink.training import pretrained, run

    pretrained.quieten()
    output = output or Path("runs", files[0].resolve().stem + ("-trial" if max_batches else ""))
    results = run.train(recipe, base, output, device=device, max_batches=max_batches)
    _print_scores(results)
    if recipe.leaks_labels:
        return
    if "onnx" in METHODS[recipe.method]:
        click.echo(f"Next: causelink export {output} -o MODEL_FOLDER")
    else:
        click.echo(f"Next: causelink extract INPUT --model {output / run.MODEL}")


def _print_scores(results: dict[str, Any]) -> None:
    best = results["history"][results["best_epoch"] - 1]
    if "score" in best:
        for name, figures in best["datasets"].items():
            click.echo(f"{100 * figures['f1']:5.1f}  F1 on {name}")
        click.echo(f"{100 * best['score']:5.1f}  validation score, epoch {best['epoch']}")
    if "before" in results:
        click.echo(f"{100 * results['before']['score']:5.1f}  the same before fine-tuning")
        if best["score"] <= results["before"]["score"]:
            report("warning", "Fine-tuning did not help. Label more texts, or keep the old model.")
    if "test" in results:
        for name, value in results["test"]["default"].items():
            if name in ("f1", "exact_match", "directed_f1"):
                click.echo(f"{100 * value:5.1f}  {name} on the test fold")


def _recipe(
    files: tuple[Path, ...], profile: str | None, init: str | None, domain: str | None
) -> tuple["Recipe", Path]:
    """The recipe that the arguments mean, and the folder that its paths start from."""
    from causelink.models.loading import BUNDLED
    from causelink.training.recipe import fine_tuning_recipe, read_recipe

    if init and init not in BUNDLED:
        init = str(Path(init).resolve())
    if not any(file.suffix.lower() == ".toml" for file in files):
        if profile:
            raise click.UsageError("--profile goes with a .toml recipe.")
        if not init:
            raise click.UsageError("Give a .toml recipe, or add --init small to train on labels.")
        return fine_tuning_recipe(files, init=init, domain=domain or "general"), Path.cwd()
    if len(files) > 1 or domain:
        raise click.UsageError("A recipe names its own data and domains. Give it alone.")
    recipe = read_recipe(files[0], profile)
    if init:
        replaced = ("encoder", "layers", "adapted_layers")
        kept = {key: value for key, value in recipe.model.items() if key not in replaced}
        recipe = replace(recipe, model=kept | {"init": init})
    return recipe, files[0].resolve().parent


@click.command()
@click.argument("run", type=click.Path(path_type=Path))
@click.option(
    "-o", "--output", type=click.Path(path_type=Path), required=True, help="Model folder."
)
def export(run: Path, output: Path) -> None:
    """Write a training run's best weights as an int8 model folder that needs no PyTorch.

    The result is within one F1 point of the PyTorch model. If int8 is not, it is written in fp32.
    """
    require_train_extra("Exporting")
    from causelink.training.export import export_run

    check = export_run(run, output)
    scores = ", ".join(f"{100 * figures['score']:.1f} in {name}" for name, figures in check.items())
    click.echo(f"Wrote {output}. F1 on validation: {scores}.")
