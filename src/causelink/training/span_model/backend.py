"""Run a span network that has not been exported."""

from collections.abc import Sequence
from pathlib import Path

import torch
from safetensors.torch import load_model
from transformers import AutoConfig, AutoModel

from causelink.models.folder import ModelConfig
from causelink.spans.encode import Array
from causelink.training.span_model.network import SpanNetwork


class TorchBackend:
    def __init__(self, network: SpanNetwork) -> None:
        self.network = network

    def __call__(self, inputs: dict[str, Array]) -> Sequence[Array]:
        device = self.network.words.device
        with torch.inference_mode():
            tensors = {name: torch.from_numpy(array).to(device) for name, array in inputs.items()}
            return [output.cpu().numpy() for output in self.network(**tensors)]


def load_network(weights: Path, config: ModelConfig, attention: str = "sdpa") -> SpanNetwork:
    """Rebuild the network from a model folder alone, with no hub request."""
    encoder_config = AutoConfig.for_model(**config.network["encoder"])
    encoder = AutoModel.from_config(encoder_config, attn_implementation=attention)
    encoder.pooler = None
    network = SpanNetwork(encoder, config.network["domains"])
    load_model(network, weights)
    return network.eval()
