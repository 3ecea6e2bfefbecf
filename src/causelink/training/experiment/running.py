"""Run the cells of a grid, and estimate how long that takes."""

import random
import shutil
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

import torch

from causelink.training import run
from causelink.training.experiment.grid import Cell
from causelink.training.loop import pick_accelerator
from causelink.training.methods import make_task
from causelink.training.precision import training_precision
from causelink.training.sources import load_datasets

TIMED_BATCHES = 4


def run_cell(cell: Cell, results: Path, work: Path, *, device: str, keep_model: bool) -> None:
    """The results file appears last and whole, as it marks the cell as done."""
    folder = work / cell.name
    run.train(cell.recipe, cell.base, folder, device=device, max_batches=None)
    target = results / f"{cell.name}.json"
    target.parent.mkdir(parents=True, exist_ok=True)
    Path(shutil.copyfile(folder / run.RESULTS, f"{target}.partial")).replace(target)
    if keep_model:
        (folder / run.CHECKPOINT).unlink()
    else:
        shutil.rmtree(folder)


def estimate_seconds(cells: Sequence[Cell], device: str) -> float:
    """From a few batches of each recipe. Validation is left out, and so is early stopping."""
    timed: dict[str, float] = {}
    for cell in cells:
        if _kind(cell) not in timed:
            timed[_kind(cell)] = _training_seconds(cell, device)
    return sum(timed[_kind(cell)] for cell in cells)


def _kind(cell: Cell) -> str:
    return cell.name.rpartition("-seed")[0]


def _training_seconds(cell: Cell, device: str) -> float:
    place = pick_accelerator(device).device
    with tempfile.TemporaryDirectory() as unused:
        datasets = load_datasets(cell.recipe, cell.base)
        task = make_task(cell.recipe, datasets, base=cell.base, folder=Path(unused), origin={})
    batches = task.batches(random.Random(0))
    optimizer = torch.optim.AdamW(task.network.to(place).train().parameters(), fused=True)
    seconds = []
    for batch in batches[: TIMED_BATCHES + 1]:
        start = time.perf_counter()
        with training_precision(cell.recipe.training, place):
            loss = task.loss({name: tensor.to(place) for name, tensor in batch.items()})
        loss.backward()
        optimizer.step()
        loss.item()  # waits for a GPU
        seconds.append(time.perf_counter() - start)
    warm = seconds[1:] or seconds
    return sum(warm) / max(len(warm), 1) * len(batches) * cell.recipe.training.epochs
