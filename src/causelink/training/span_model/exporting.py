"""What export needs to know about the span model."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from causelink.document import AnnotatedDocument
from causelink.models.folder import SCREEN, WEIGHTS, ModelConfig
from causelink.models.loading import load_model, window_encoder
from causelink.scoring.overlap import count_gold
from causelink.spans.encode import Array, network_inputs
from causelink.spans.finder import Domain
from causelink.training.sources import Dataset
from causelink.training.span_model.backend import load_network
from causelink.training.span_model.screen import LowerHalf, UpperHalf
from causelink.training.span_model.tuning import tune, tune_screen, validation_scores
from causelink.training.torch_backend import TorchBackend
from causelink.training.tracing import trace

TAG_WEIGHTS = (0.0, 0.2)


class SpanExport:
    def count(self, documents: Sequence[AnnotatedDocument]) -> int:
        return count_gold(documents)

    def tune(
        self, folder: Path, datasets: Sequence[Dataset]
    ) -> tuple[dict[str, Domain], dict[str, Any]]:
        """The figures are without the screen, so that export's check covers its loss too."""
        model = load_model(folder)
        domains, figures = tune(model.find, model.config.domains, datasets, TAG_WEIGHTS)
        for name in domains if model.config.screened else ():
            documents = [text for d in datasets if d.domain == name for text in d.validation]
            if count_gold(documents):
                domains[name] = tune_screen(model.find, domains[name], documents)
        return domains, figures

    def scores(
        self, folder: Path, config: ModelConfig, datasets: Sequence[Dataset]
    ) -> dict[str, Any]:
        return validation_scores(replace(load_model(folder), config=config), datasets)

    def graphs(self, folder: Path, config: ModelConfig) -> dict[str, bytes]:
        # Two lengths, so that the trace takes the path that handles padding.
        encoder = window_encoder(folder, config)
        windows = [encoder(text)[0] for text in ("Rain fell, so the match ended.", "No.")]
        inputs = network_inputs(windows, [0, 0])
        outputs = ("hinges", "probabilities", "pointers", "tags")
        network = load_network(folder, config, attention="eager")
        if not network.screen:
            return {WEIGHTS["onnx"]: trace(network, inputs, _axes(inputs), outputs)}
        lower = LowerHalf(network)
        passed = {"states": TorchBackend(lower)(inputs)[0], "features": inputs["features"]}
        return {
            SCREEN: trace(lower, inputs, _axes(inputs), ("states", "chances")),
            WEIGHTS["onnx"]: trace(UpperHalf(network), passed, _axes(passed), outputs),
        }


def _axes(inputs: dict[str, Array]) -> dict[str, dict[int, str]]:
    return {name: dict(enumerate(["batch", "tokens"][: a.ndim])) for name, a in inputs.items()}
