"""Open a span network in PyTorch."""

from pathlib import Path

import onnx
import torch
from safetensors.torch import load_model

from causelink.models.folder import WEIGHTS, ModelConfig
from causelink.training.pretrained import rebuild_encoder
from causelink.training.quantize import dequantize
from causelink.training.span_model.network import SpanNetwork


def load_network(
    folder: Path, config: ModelConfig, attention: str = "sdpa", **changes: float
) -> SpanNetwork:
    """Rebuild the network from a model folder alone, with no hub request.

    `changes` override the encoder's configuration.
    """
    encoder = rebuild_encoder(config.network["encoder"] | changes, attention)
    network = SpanNetwork(encoder, config.network["domains"])
    weights = folder / WEIGHTS[config.backend]
    if config.backend == "torch":
        load_model(network, weights)
    else:
        stored = dequantize(onnx.load(weights))
        network.load_state_dict({name: torch.tensor(stored[name]) for name in network.state_dict()})
    return network.eval()
