"""Open and run a span network in PyTorch."""

from pathlib import Path

from causelink.models.folder import ModelConfig
from causelink.spans.encode import WindowEncoder
from causelink.spans.finder import SpanFinder
from causelink.training.adapters import merge_adapters, open_encoder
from causelink.training.files import load_weights
from causelink.training.span_model.network import SpanNetwork
from causelink.training.span_model.screen import LowerHalf, UpperHalf
from causelink.training.torch_backend import TorchBackend, batch_tokens


def load_finder(
    folder: Path, config: ModelConfig, encoder: WindowEncoder, device: str
) -> SpanFinder:
    merge_adapters(network := load_network(folder, config).to(device))
    return torch_finder(network, encoder)


def torch_finder(network: SpanNetwork, encoder: WindowEncoder) -> SpanFinder:
    size = batch_tokens(network)
    if not network.screen:
        return SpanFinder(encoder, TorchBackend(network), batch_tokens=size)
    upper, lower = TorchBackend(UpperHalf(network)), TorchBackend(LowerHalf(network))
    return SpanFinder(encoder, upper, lower, batch_tokens=size)


def load_network(
    folder: Path, config: ModelConfig, attention: str = "sdpa", **changes: float
) -> SpanNetwork:
    """Rebuild the network from a model folder. `changes` override the encoder's configuration."""
    encoder = open_encoder(config, attention, **changes)
    network = SpanNetwork(encoder, config.network["domains"])
    network.add_screen(config.network.get("screen_layers", 0))
    load_weights(network, folder, config)
    return network.eval()
