"""A training run and its folder: `run.json`, `checkpoint.pt`, `model/` and `results.json`."""

import json
import logging
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import torch

from causelink.errors import SetupError
from causelink.models.loading import named_from, own_task
from causelink.provenance import provenance, write_results
from causelink.settings import parse_settings
from causelink.training.loop import fit
from causelink.training.methods import make_task
from causelink.training.precision import precision
from causelink.training.recipe import LEAK_NOTE, Recipe
from causelink.training.sources import fingerprint, load_datasets

log = logging.getLogger(__name__)

MANIFEST, CHECKPOINT, MODEL, RESULTS = "run.json", "checkpoint.pt", "model", "results.json"


@dataclass(frozen=True, kw_only=True)
class Manifest:
    """What a run was started with. It may only be resumed with the same."""

    recipe: Recipe
    base: str
    data: str
    max_batches: int | None


def read_manifest(run: Path) -> Manifest:
    path = run / MANIFEST
    try:
        return parse_settings(Manifest, json.loads(path.read_bytes()), str(path))
    except (OSError, ValueError):
        raise SetupError(
            f"{run} is not a training run: it has no readable {MANIFEST}. Give a folder that "
            "`causelink train` wrote, or a new one to train in."
        ) from None


def train(
    recipe: Recipe, base: Path, run: Path, *, device: str, max_batches: int | None
) -> dict[str, Any]:
    """Train or resume, and return the run's results. Paths in the recipe are relative to `base`."""
    datasets = load_datasets(recipe, base)
    manifest = Manifest(
        recipe=recipe, base=str(base), data=fingerprint(datasets), max_batches=max_batches
    )
    _check_resumable(run, manifest)
    origin: dict[str, Any] = {
        **provenance(),
        "recipe": _without_card(recipe),
        "seed": recipe.seed,
        "data": manifest.data,
        "max_batches": max_batches,
    }
    if recipe.leaks_labels:
        origin["warning"] = LEAK_NOTE
        log.warning(LEAK_NOTE)
    torch.manual_seed(recipe.seed)
    task = make_task(recipe, datasets, base=base, folder=run / MODEL, origin=origin)
    run.mkdir(parents=True, exist_ok=True)
    (run / MANIFEST).write_text(json.dumps(asdict(manifest), indent=2), encoding="utf-8")
    figures: dict[str, Any] = {}
    if _fine_tunes(recipe, base):
        figures["before"] = task.validate()
    state = fit(
        task,
        recipe.training,
        seed=recipe.seed,
        checkpoint=run / CHECKPOINT,
        device=device,
        max_batches=max_batches,
    )
    place = next(task.network.parameters()).device
    figures |= {
        "kind": "training",
        "split": "validation",
        "device": place.type,
        "precision": precision(recipe.training, place),
        "texts": {
            d.name: {"train": len(d.train), "validation": len(d.validation)} for d in datasets
        },
        "lost": [
            *(
                line
                for d in datasets
                for x in d.train + d.validation + d.test
                for line in x.unusable
            ),
            *task.lost,
        ],
        "minutes": round(state.seconds / 60, 1),
        "best_epoch": state.best(recipe.training)["epoch"],
        "history": state.history,
    }
    if any(dataset.test for dataset in datasets):
        figures |= {"split": "test fold", **task.test()}
    write_results(run / RESULTS, origin | figures)
    return figures


def _fine_tunes(recipe: Recipe, base: Path) -> bool:
    """An event model takes only the encoder of a span model, so there it has no earlier score."""
    if "init" not in recipe.model:
        return False
    start = named_from(recipe.model["init"], base)
    return recipe.method != "event_model" or own_task(start) != "spans"


def _without_card(recipe: Recipe) -> dict[str, Any]:
    """The card's prose does not affect the weights."""
    return {key: value for key, value in asdict(recipe).items() if key != "card"}


def _check_resumable(run: Path, new: Manifest) -> None:
    if not run.exists() or (run.is_dir() and not any(run.iterdir())):
        return
    old = read_manifest(run)
    changes = {
        "recipe": _without_card(old.recipe) != _without_card(new.recipe),
        "data": old.data != new.data,
        "--max-batches": old.max_batches != new.max_batches,
    }
    if (run / CHECKPOINT).exists() and any(changes.values()):
        changed = " and ".join(name for name, differs in changes.items() if differs)
        raise SetupError(
            f"{run} holds a run with different {changed}, so it cannot be resumed. "
            "Choose another folder with -o, or delete this one."
        )
