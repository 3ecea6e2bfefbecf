"""From a training run to the folder that users run: int8 ONNX, checked against PyTorch."""

import io
import logging
import shutil
import warnings
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import onnx
import torch

from causelink.errors import SetupError
from causelink.models.folder import CARD, CONFIG, TOKENIZER, WEIGHTS, write_config
from causelink.models.loading import SpanModel, load_model, window_encoder
from causelink.scoring.overlap import count_gold
from causelink.spans.encode import network_inputs
from causelink.training.card import model_card
from causelink.training.files import replacing_folder
from causelink.training.quantize import quantize
from causelink.training.run import MODEL, read_manifest
from causelink.training.sources import fingerprint, load_datasets
from causelink.training.span_model.backend import load_network
from causelink.training.span_model.tuning import tune, validation_scores

log = logging.getLogger(__name__)

MAX_F1_CHANGE = 0.01
ENOUGH_RELATIONS = 400
TAG_WEIGHTS = (0.0, 0.2)


def export_run(run: Path, output: Path) -> dict[str, Any]:
    """Write the model folder, and return the validation figures of "torch" and of its precision."""
    manifest = read_manifest(run)
    _check_replaceable(output)
    if not (run / MODEL).is_dir():
        raise SetupError(f"{run} has not finished an epoch yet. Resume it with `causelink train`.")
    if manifest.recipe.method != "span_model":
        raise SetupError(
            f"A {manifest.recipe.method} runs on PyTorch and needs no export. "
            f"Use --model {run / MODEL}."
        )
    trained = load_model(run / MODEL)
    datasets = load_datasets(manifest.recipe, Path(manifest.base))
    if fingerprint(datasets) != manifest.data:
        raise SetupError(f"The data has changed since {run} was trained. Restore it, or retrain.")
    domains, figures = tune(trained.find, trained.config.domains, datasets, TAG_WEIGHTS)
    config = replace(trained.config, backend="onnx", domains=domains)
    compared, before = datasets, figures["score"]
    if sum(count_gold(dataset.validation) for dataset in datasets) < ENOUGH_RELATIONS:
        # One relation could be the whole point. Any text will do for comparing two backends.
        compared = [
            replace(d, validation=d.validation + d.train[:ENOUGH_RELATIONS])
            for d in datasets
            if d.validation
        ]
        before = validation_scores(SpanModel(config, trained.find), compared)["score"]
    with replacing_folder(output) as folder:
        shutil.copyfile(run / MODEL / TOKENIZER, folder / TOKENIZER)
        traced = _trace(trained, run / MODEL)
        for precision, graph in _candidates(traced):  # noqa: B007 (the one that passes is used)
            onnx.save(graph, folder / WEIGHTS["onnx"])
            write_config(folder, config)
            after = validation_scores(load_model(folder), compared)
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
            after = validation_scores(load_model(folder), datasets)
        check = {"torch": figures, precision: after}
        write_config(folder, replace(config, training=config.training | {"validation": check}))
        card = model_card(manifest.recipe, config, datasets, check)
        (folder / CARD).write_text(card, encoding="utf-8")
    return check


def _candidates(traced: bytes) -> Iterator[tuple[str, onnx.ModelProto]]:
    """Ways to store the network, the most wanted first."""
    for stochastic in (False, True):
        graph = onnx.load_from_string(traced)
        quantize(graph, stochastic=stochastic)
        yield "int8", graph
    yield "fp32", onnx.load_from_string(traced)


def _check_replaceable(output: Path) -> None:
    """Only an earlier export may be replaced."""
    if not output.exists():
        return
    exported = {CONFIG, TOKENIZER, WEIGHTS["onnx"], CARD}
    if not output.is_dir() or {path.name for path in output.iterdir()} not in (set(), exported):
        raise SetupError(f"{output} exists and is not an exported model. Name a new folder.")


def _trace(trained: SpanModel, folder: Path) -> bytes:
    network = load_network(folder, trained.config, attention="eager")
    # Two lengths, so that the trace takes the path that handles padding.
    encoder = window_encoder(folder, trained.config)
    windows = [encoder(text)[0] for text in ("Rain fell, so the match ended.", "No.")]
    inputs = network_inputs(windows, [0, 0])
    traced = io.BytesIO()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # the tracer's doubts are settled by the check that follows
        torch.onnx.export(
            network,
            tuple(map(torch.from_numpy, inputs.values())),
            traced,  # type: ignore[arg-type]
            dynamo=False,
            do_constant_folding=False,  # folding would lose the weights' names
            opset_version=17,
            input_names=list(inputs),
            output_names=["hinges", "probabilities", "pointers", "tags"],
            dynamic_axes={
                name: dict(enumerate(["batch", "tokens"][: array.ndim]))
                for name, array in inputs.items()
            },
        )
    return traced.getvalue()
