"""Run a PyTorch module behind the interface that ONNX Runtime has."""

from collections.abc import Sequence

import torch

from causelink.spans.encode import Array
from causelink.spans.finder import BATCH_TOKENS

GPU_BATCH_TOKENS = 8192


class TorchBackend:
    def __init__(self, network: torch.nn.Module) -> None:
        self.network = network

    def __call__(self, inputs: dict[str, Array]) -> Sequence[Array]:
        with torch.inference_mode():
            outputs = self.network(**as_tensors(inputs, self.network))
            several = outputs if isinstance(outputs, tuple) else (outputs,)
            return [(x.float() if x.is_floating_point() else x).cpu().numpy() for x in several]


def as_tensors(arrays: dict[str, Array], network: torch.nn.Module) -> dict[str, torch.Tensor]:
    """On the network's device."""
    device = next(network.parameters()).device
    return {name: torch.from_numpy(array).to(device) for name, array in arrays.items()}


def batch_tokens(network: torch.nn.Module) -> int:
    return GPU_BATCH_TOKENS if next(network.parameters()).is_cuda else BATCH_TOKENS


def has_cuda() -> bool:
    return torch.cuda.is_available()
