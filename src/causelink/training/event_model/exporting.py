"""What export needs to know about the event model."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from causelink.document import AnnotatedDocument
from causelink.event_evaluation import stored_links
from causelink.events.candidates import plan_blocks
from causelink.events.linker import EventText
from causelink.events.pieces import padded
from causelink.models.folder import LINKER, WEIGHTS, ModelConfig
from causelink.models.loading import load_event_model, piece_encoder
from causelink.spans.finder import Domain
from causelink.training.event_model.backend import load_network
from causelink.training.event_model.coreference import VIEWS
from causelink.training.event_model.network import SYNTAX
from causelink.training.event_tuning import tune
from causelink.training.sources import Dataset
from causelink.training.tracing import trace


class EventExport:
    def count(self, documents: Sequence[AnnotatedDocument]) -> int:
        return sum(len(stored_links(document)) for document in documents)

    def tune(
        self, folder: Path, datasets: Sequence[Dataset]
    ) -> tuple[dict[str, Domain], dict[str, Any]]:
        """A domain without validation data has no threshold, so it is left out."""
        model = load_event_model(folder)
        domains, figures = tune(model.link, model.config.domains, datasets)
        validated = {dataset.domain for dataset in datasets if dataset.validation}
        return {name: domains[name] for name in domains if name in validated}, figures

    def scores(
        self, folder: Path, config: ModelConfig, datasets: Sequence[Dataset]
    ) -> dict[str, Any]:
        link = load_event_model(folder).link
        return tune(link, config.domains, datasets, keep_thresholds=True)[1]

    def graphs(self, folder: Path, config: ModelConfig) -> dict[str, bytes]:
        network, domain = load_network(folder, config), {"domain": np.array([0])}
        sample = EventText(text="Rain fell, so play ended. Yes.", events=[(0, 4), (5, 9), (26, 29)])
        pieces = piece_encoder(folder, config)(sample)
        reading = padded([piece.ids for piece in pieces]) | domain
        linking = {
            "vectors": np.ones((3, VIEWS * network.encoder.config.hidden_size), np.float32),
            "syntax": np.ones((SYNTAX, 3, 3), np.float32),
            **next(plan_blocks(pieces, 1)).layout(),
            **domain,
        }
        tokens, pairs = {0: "batch", 1: "tokens"}, {0: "events", 1: "events"}
        axes = dict.fromkeys(("places", "near", "together"), pairs)
        axes |= {"vectors": {0: "events"}, "syntax": {1: "events", 2: "events"}}
        return {
            WEIGHTS["onnx"]: trace(
                network, reading, {"ids": tokens, "present": tokens}, ("tokens", "tags", "syntax")
            ),
            LINKER: trace(network.linker, linking, axes, ("causes",)),
        }
