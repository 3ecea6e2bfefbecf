"""Open a model by name or folder."""

import os
from dataclasses import dataclass, replace
from pathlib import Path

from tokenizers import Tokenizer

from causelink.errors import CauselinkError, SetupError, require_train_extra
from causelink.models.folder import REMEDY, TOKENIZER, WEIGHTS, ModelConfig, read_config
from causelink.models.onnx_backend import OnnxBackend
from causelink.provenance import usable_cores
from causelink.spans.encode import WindowEncoder
from causelink.spans.finder import Backend, Domain, Finder, SpanFinder

BUNDLED = {"small": Path(__file__).parent / "bundled" / "span-small"}


@dataclass(frozen=True)
class SpanModel:
    config: ModelConfig
    find: Finder

    def domain(self, name: str) -> Domain:
        if name not in self.config.domains:
            raise SetupError(
                f"The model '{self.config.name}' has no domain '{name}'. "
                f"Choose from: {', '.join(self.config.domains)}."
            )
        return self.config.domains[name]


def model_folder(model: str | os.PathLike[str]) -> Path:
    """Find a bundled model or a folder. A name is never looked up on a hub."""
    folder = BUNDLED[model] if isinstance(model, str) and model in BUNDLED else Path(model)
    if not folder.is_dir():
        raise SetupError(
            f"There is no model '{model}'. Give a bundled model ({', '.join(BUNDLED)}) or the "
            "path of a folder written by `causelink export`."
        )
    return folder


def load_model(model: str | os.PathLike[str]) -> SpanModel:
    folder = model_folder(model)
    config = read_config(folder)
    if config.backend == "torch":
        require_train_extra(f"The PyTorch model in {folder}")
    try:
        if config.method == "span_model":
            return SpanModel(config, _span_finder(folder, config))
        from causelink.training.dependency_tagger.finder import GatedTagger, load_tagger

        gate = load_model("small")
        find = GatedTagger(load_tagger(folder, config), gate.find)
        return SpanModel(replace(config, domains=gate.config.domains), find)
    except CauselinkError:
        raise
    except Exception as error:  # tokenizers and ONNX Runtime raise nothing more specific
        raise SetupError(f"The model in {folder} cannot be loaded ({error}). {REMEDY}") from error


def _span_finder(folder: Path, config: ModelConfig) -> SpanFinder:
    workers = usable_cores() if config.backend == "onnx" else 1  # PyTorch has its own threads
    return SpanFinder(window_encoder(folder, config), _backend(folder, config), workers)


def window_encoder(folder: Path, config: ModelConfig) -> WindowEncoder:
    return WindowEncoder(
        Tokenizer.from_file(str(folder / TOKENIZER)),
        window_tokens=config.window_tokens,
        max_tokens=config.max_tokens,
    )


def _backend(folder: Path, config: ModelConfig) -> Backend:
    if config.backend == "torch":
        from causelink.training.span_model.backend import TorchBackend, load_network

        return TorchBackend(load_network(folder, config))
    return OnnxBackend(folder / WEIGHTS["onnx"])
