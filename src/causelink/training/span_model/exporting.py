"""What export needs to know about the span model."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from causelink.document import AnnotatedDocument
from causelink.models.folder import WEIGHTS, ModelConfig
from causelink.models.loading import load_model, window_encoder
from causelink.scoring.overlap import count_gold
from causelink.spans.encode import network_inputs
from causelink.spans.finder import Domain
from causelink.training.sources import Dataset
from causelink.training.span_model.backend import load_network
from causelink.training.span_model.tuning import tune, validation_scores
from causelink.training.tracing import trace

TAG_WEIGHTS = (0.0, 0.2)


class SpanExport:
    def count(self, documents: Sequence[AnnotatedDocument]) -> int:
        return count_gold(documents)

    def tune(
        self, folder: Path, datasets: Sequence[Dataset]
    ) -> tuple[dict[str, Domain], dict[str, Any]]:
        model = load_model(folder)
        return tune(model.find, model.config.domains, datasets, TAG_WEIGHTS)

    def scores(
        self, folder: Path, config: ModelConfig, datasets: Sequence[Dataset]
    ) -> dict[str, Any]:
        return validation_scores(replace(load_model(folder), config=config), datasets)

    def graphs(self, folder: Path, config: ModelConfig) -> dict[str, bytes]:
        # Two lengths, so that the trace takes the path that handles padding.
        encoder = window_encoder(folder, config)
        windows = [encoder(text)[0] for text in ("Rain fell, so the match ended.", "No.")]
        inputs = network_inputs(windows, [0, 0])
        axes = {name: dict(enumerate(["batch", "tokens"][: a.ndim])) for name, a in inputs.items()}
        outputs = ("hinges", "probabilities", "pointers", "tags")
        network = load_network(folder, config, attention="eager")
        return {WEIGHTS["onnx"]: trace(network, inputs, axes, outputs)}
