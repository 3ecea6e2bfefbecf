"""Open a model by name or folder."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from tokenizers import Tokenizer

from causelink.errors import CauselinkError, SetupError, require_train_extra
from causelink.events.finder import EventFinder
from causelink.events.linker import Linker
from causelink.events.pieces import PieceEncoder
from causelink.models.folder import (
    LINKER,
    REMEDY,
    SCREEN,
    TOKENIZER,
    WEIGHTS,
    ModelConfig,
    read_config,
)
from causelink.models.onnx_backend import OnnxBackend
from causelink.provenance import usable_cores
from causelink.spans.encode import WindowEncoder
from causelink.spans.finder import Domain, Finder, SpanFinder

log = logging.getLogger(__name__)

BUNDLED = {size: Path(__file__).parent / "bundled" / f"span-{size}" for size in ("small", "base")}
BUNDLED_EVENTS = {size: folder.with_name(f"event-{size}") for size, folder in BUNDLED.items()}


@dataclass(frozen=True)
class SpanModel:
    config: ModelConfig
    find: Finder

    def domain(self, name: str) -> Domain:
        return _domain(self.config, name)


@dataclass(frozen=True)
class EventModel:
    config: ModelConfig
    link: Linker

    def domain(self, name: str, *, or_first: bool = False) -> Domain:
        """The span model's domains do not bear on events, so there the first one stands in."""
        if name not in self.config.domains and (or_first or name in ("general", "finance")):
            name = next(iter(self.config.domains))
        return _domain(self.config, name)


def _domain(config: ModelConfig, name: str) -> Domain:
    if name not in config.domains:
        raise SetupError(
            f"The model '{config.name}' has no domain '{name}'. "
            f"Choose from: {', '.join(config.domains)}."
        )
    return config.domains[name]


def model_folder(model: str | os.PathLike[str], task: str = "spans") -> Path:
    """Find a bundled model or a folder. A name is never looked up on a hub."""
    bundled = BUNDLED if task == "spans" else BUNDLED_EVENTS
    folder = bundled[model] if isinstance(model, str) and model in bundled else Path(model)
    if not folder.is_dir():
        raise SetupError(
            f"There is no model '{model}'. Give a bundled model ({', '.join(BUNDLED)}) or the "
            "path of a folder written by `causelink export`."
        )
    return folder


def named_from(name: str, base: Path) -> str | Path:
    """A bundled name as it is, and any other as a path from the folder `base`."""
    return name if name in BUNDLED else base / Path(name).expanduser()


def own_task(model: str | os.PathLike[str]) -> str | None:
    """The model's only task. None for a bundled name, which has a model for each."""
    return None if model in BUNDLED else read_config(model_folder(model), verify=False).task


def models_by_task(model: str | os.PathLike[str]) -> dict[str, str | os.PathLike[str]]:
    """A folder replaces "small" for its own task only."""
    own = own_task(model)
    return {task: model if own in (None, task) else "small" for task in ("spans", "events")}


def usable_device(device: str) -> str:
    """The device that is asked for, or with a warning "cpu" when there is no GPU."""
    if device not in ("cpu", "cuda"):
        raise SetupError(f"There is no device '{device}'. Use cpu or cuda.")
    if device == "cuda":
        require_train_extra("Running on a GPU")
        from causelink.training.torch_backend import has_cuda

        if has_cuda():
            return device
        log.warning("PyTorch finds no CUDA device here, so the processor does the work.")
    return "cpu"


def load_model(model: str | os.PathLike[str], device: str = "cpu") -> SpanModel:
    """On any device but "cpu", PyTorch runs the model, even an exported one."""
    with _opening(model, "spans") as (folder, config):
        if config.method == "span_model":
            return SpanModel(config, _span_finder(folder, config, device))
        from causelink.training.dependency_tagger.finder import GatedTagger, load_tagger

        tagger, gate = load_tagger(folder, config), load_model("small", device)
        tagger.network.to(device)
        find = GatedTagger(tagger, gate.find)
        return SpanModel(replace(config, domains=gate.config.domains), find)


def load_event_model(model: str | os.PathLike[str], device: str = "cpu") -> EventModel:
    with _opening(model, "events") as (folder, config):
        if config.method == "iccl":
            from causelink.training.iccl.finder import GuidedIccl, load_iccl

            iccl, guide = load_iccl(folder, config), load_event_model("small", device)
            iccl.network.to(device)
            return EventModel(config, GuidedIccl(iccl, guide.link, guide.domain("general")))
        encoder = piece_encoder(folder, config)
        if config.backend == "torch" or device != "cpu":
            from causelink.training.event_model.backend import load_finder

            return EventModel(config, load_finder(folder, config, encoder, device))
        read, pairs = OnnxBackend(folder / WEIGHTS["onnx"]), OnnxBackend(folder / LINKER)
        return EventModel(config, EventFinder(encoder, read, pairs, usable_cores()))


@contextmanager
def _opening(model: str | os.PathLike[str], task: str) -> Iterator[tuple[Path, ModelConfig]]:
    folder = model_folder(model, task)
    config = read_config(folder)
    if config.task != task:
        raise SetupError(f"The model '{model}' finds {config.task}. Give one that finds {task}.")
    if config.backend == "torch":
        require_train_extra(f"The PyTorch model '{model}'")
    try:
        yield folder, config
    except CauselinkError:
        raise
    except Exception as error:  # tokenizers and ONNX Runtime raise nothing more specific
        raise SetupError(f"The model in {folder} cannot be loaded ({error}). {REMEDY}") from error


def piece_encoder(folder: Path, config: ModelConfig) -> PieceEncoder:
    return PieceEncoder(Tokenizer.from_file(str(folder / TOKENIZER)), config.max_tokens)


def _span_finder(folder: Path, config: ModelConfig, device: str) -> SpanFinder:
    encoder = window_encoder(folder, config)
    if config.backend == "torch" or device != "cpu":
        from causelink.training.span_model.backend import load_finder

        return load_finder(folder, config, encoder, device)
    screen = OnnxBackend(folder / SCREEN) if config.screened else None
    return SpanFinder(encoder, OnnxBackend(folder / WEIGHTS["onnx"]), screen, usable_cores())


def window_encoder(folder: Path, config: ModelConfig) -> WindowEncoder:
    return WindowEncoder(
        Tokenizer.from_file(str(folder / TOKENIZER)),
        window_tokens=config.window_tokens,
        max_tokens=config.max_tokens,
    )
