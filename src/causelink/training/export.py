"""From a training run to the folder that users run: int8 ONNX, checked against PyTorch."""

import logging
import shutil
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import onnx

from causelink.errors import SetupError
from causelink.models.folder import (
    CARD,
    CONFIG,
    LINKER,
    SCREEN,
    TOKENIZER,
    WEIGHTS,
    ModelConfig,
    read_config,
    write_config,
)
from causelink.training.card import model_card
from causelink.training.event_model.exporting import EventExport
from causelink.training.files import replacing_folder
from causelink.training.quantize import quantize
from causelink.training.recipe import LEAK_NOTE
from causelink.training.run import MODEL, read_manifest
from causelink.training.sources import fingerprint, load_datasets
from causelink.training.span_model.exporting import SpanExport

log = logging.getLogger(__name__)

MAX_F1_CHANGE = 0.01
ENOUGH_RELATIONS = 400
EXPORTS: dict[str, SpanExport | EventExport] = {
    "span_model": SpanExport(),
    "event_model": EventExport(),
}


def export_run(run: Path, output: Path) -> dict[str, Any]:
    """Write the model folder, and return the validation figures of "torch" and of its precision."""
    manifest = read_manifest(run)
    _check_replaceable(output)
    if not (run / MODEL).is_dir():
        raise SetupError(f"{run} has not finished an epoch yet. Resume it with `causelink train`.")
    if manifest.recipe.method not in EXPORTS:
        raise SetupError(
            f"The method {manifest.recipe.method} runs on PyTorch and needs no export. "
            f"Use --model {run / MODEL}."
        )
    if manifest.recipe.leaks_labels:
        raise SetupError(f"{run} cannot be exported. {LEAK_NOTE} Train with 'documents'.")
    method, trained = EXPORTS[manifest.recipe.method], read_config(run / MODEL)
    datasets = load_datasets(manifest.recipe, Path(manifest.base))
    if fingerprint(datasets) != manifest.data:
        raise SetupError(f"The data has changed since {run} was trained. Restore it, or retrain.")
    domains, figures = method.tune(run / MODEL, datasets)
    config = replace(trained, backend="torch" if trained.adapted else "onnx", domains=domains)
    compared, before = datasets, figures["score"]
    if sum(method.count(dataset.validation) for dataset in datasets) < ENOUGH_RELATIONS:
        # One relation could be the whole point. Any text will do for comparing two backends.
        compared = [
            replace(d, validation=d.validation + d.train[:ENOUGH_RELATIONS])
            for d in datasets
            if d.validation
        ]
        before = method.scores(run / MODEL, config, compared)["score"]
    with replacing_folder(output) as folder:
        shutil.copyfile(run / MODEL / TOKENIZER, folder / TOKENIZER)
        for precision, stored in _candidates(method, run / MODEL, trained):  # noqa: B007 (used below)
            for name, contents in stored.items():
                (folder / name).write_bytes(contents)
            write_config(folder, config)
            after = method.scores(folder, config, compared)
            if abs(before - after["score"]) <= MAX_F1_CHANGE:
                break
        else:
            raise SetupError(
                f"Export changed the F1 from {100 * before:.1f} to {100 * after['score']:.1f}, "
                f"more than the {100 * MAX_F1_CHANGE:.0f} point allowed, so nothing was written. "
                f"Use --model {run / MODEL}."
            )
        if precision == "fp32":
            log.warning("int8 changed the F1 too much, so the model is fp32: larger and slower.")
        if compared is not datasets:
            after = method.scores(folder, config, datasets)
        check = {"torch": figures, precision: after}
        write_config(folder, replace(config, training=config.training | {"validation": check}))
        card = model_card(manifest.recipe, config, datasets, check)
        (folder / CARD).write_text(card, encoding="utf-8")
    return check


def _candidates(
    method: SpanExport | EventExport, model: Path, config: ModelConfig
) -> Iterator[tuple[str, dict[str, bytes]]]:
    """Ways to store the network, the most wanted first. The linker is small, and stays in fp32."""
    if config.adapted:
        yield "adapters", {WEIGHTS["torch"]: (model / WEIGHTS["torch"]).read_bytes()}
        return
    graphs = method.graphs(model, config)
    for stochastic in (False, True):
        stored = dict(graphs)
        for name in graphs.keys() - {LINKER}:
            quantize(graph := onnx.load_from_string(graphs[name]), stochastic=stochastic)
            stored[name] = graph.SerializeToString()
        yield "int8", stored
    yield "fp32", graphs


def _check_replaceable(output: Path) -> None:
    """Only an earlier export may be replaced."""
    if not output.exists():
        return
    exported = {CONFIG, TOKENIZER, WEIGHTS["onnx"], CARD}
    if not output.is_dir() or {path.name for path in output.iterdir()} not in (
        set(),
        exported,
        {*exported, LINKER},
        {*exported, SCREEN},
        {CONFIG, TOKENIZER, WEIGHTS["torch"], CARD} if _is_adapted(output) else exported,
    ):
        raise SetupError(f"{output} exists and is not an exported model. Name a new folder.")


def _is_adapted(folder: Path) -> bool:
    """Other libraries' folders have the same four files."""
    try:
        return read_config(folder, verify=False).adapted
    except SetupError:
        return False
