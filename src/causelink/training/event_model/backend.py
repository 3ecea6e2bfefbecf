"""Open and run an event network in PyTorch."""

from pathlib import Path
from typing import Any

from causelink.events.finder import EventFinder
from causelink.events.pieces import PieceEncoder
from causelink.models.folder import ModelConfig
from causelink.training.adapters import merge_adapters, open_encoder
from causelink.training.event_model.network import EventNetwork
from causelink.training.files import load_weights
from causelink.training.torch_backend import TorchBackend, batch_tokens


def load_finder(
    folder: Path, config: ModelConfig, encoder: PieceEncoder, device: str
) -> EventFinder:
    merge_adapters(network := load_network(folder, config).to(device))
    return torch_finder(network, encoder)


def torch_finder(network: EventNetwork, encoder: PieceEncoder) -> EventFinder:
    read, link = TorchBackend(network), TorchBackend(network.linker)
    return EventFinder(encoder, read, link, batch_tokens=batch_tokens(network))


def load_network(folder: Path, config: ModelConfig, **changes: Any) -> EventNetwork:
    """Rebuild the network from a model folder. `changes` override its `switches`."""
    encoder = open_encoder(config)
    network = EventNetwork(encoder, **config.network["switches"] | changes)
    load_weights(network, folder, config)
    return network.eval()
