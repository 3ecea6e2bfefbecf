"""Open and run an event network in PyTorch."""

from pathlib import Path
from typing import Any

from safetensors.torch import load_model

from causelink.events.finder import EventFinder
from causelink.events.pieces import PieceEncoder
from causelink.models.folder import WEIGHTS, ModelConfig
from causelink.training.event_model.network import EventNetwork
from causelink.training.pretrained import rebuild_encoder
from causelink.training.torch_backend import TorchBackend


def torch_finder(network: EventNetwork, encoder: PieceEncoder) -> EventFinder:
    return EventFinder(encoder, TorchBackend(network), TorchBackend(network.linker))


def load_network(folder: Path, config: ModelConfig, **changes: Any) -> EventNetwork:
    """Rebuild the network from a PyTorch folder. `changes` override its `switches`."""
    encoder = rebuild_encoder(config.network["encoder"])
    network = EventNetwork(encoder, **config.network["switches"] | changes)
    load_model(network, folder / WEIGHTS["torch"])
    return network.eval()
