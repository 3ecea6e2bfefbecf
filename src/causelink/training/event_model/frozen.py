"""Run the frozen layers once for each sentence."""

from collections.abc import Sequence

import torch

from causelink.events.pieces import padded
from causelink.spans.encode import Array
from causelink.training.adapters import frozen_layers
from causelink.training.event_model.network import EventNetwork, Reading
from causelink.training.torch_backend import as_tensors

CACHE_BYTES = 4 * 2**30


class FrozenLayers:
    """Outputs are rounded to half precision whether they fit in the cache or not."""

    def __init__(self, network: EventNetwork, count: int) -> None:
        self._network = network
        self.count = min(max(count, frozen_layers(network.encoder)), network.depth)
        self._cache: dict[bytes, tuple[torch.Tensor, torch.Tensor]] = {}
        self._bytes = 0
        network.encoder.embeddings.requires_grad_(False)
        network.encoder.encoder.layer[: self.count].requires_grad_(False)

    def __call__(self, rows: Sequence[Array]) -> tuple[Reading, torch.Tensor]:
        """The padded outputs for these token ids, and the mask of what is present."""
        keys = [row.tobytes() for row in rows]
        fresh = self._compute(
            {k: r for k, r in zip(keys, rows, strict=True) if k not in self._cache}
        )
        found = [fresh.get(key) or self._cache[key] for key in keys]
        present = as_tensors(padded(rows), self._network)["present"]
        (batch, length), (some_states, some_maps) = present.shape, found[0]
        states = present.new_zeros(len(some_states), batch, length, some_states.shape[-1])
        maps = present.new_zeros(batch, len(some_maps), length, length)
        for n, (own_states, own_maps) in enumerate(found):
            size = len(rows[n])
            states[:, n, :size], maps[n, :, :size, :size] = own_states, own_maps
        return Reading(list(states), [maps]), present

    @torch.no_grad()
    def _compute(self, rows: dict[bytes, Array]) -> dict[bytes, tuple[torch.Tensor, torch.Tensor]]:
        if not rows:
            return {}
        inputs = as_tensors(padded(list(rows.values())), self._network)
        was_training = self._network.training
        reading = self._network.eval().begin(inputs["ids"], inputs["present"], self.count)
        self._network.train(was_training)
        states, (batch, length) = torch.stack(reading.states, 1), inputs["ids"].shape
        maps = torch.cat([states.new_zeros(batch, 0, length, length), *reading.attention], 1)
        found = {
            key: (states[n, :, :size].half(), maps[n, :, :size, :size].half())
            for n, (key, size) in enumerate((key, len(row)) for key, row in rows.items())
        }
        if self._bytes < CACHE_BYTES:
            self._cache |= found
            self._bytes += sum(part.nbytes for parts in found.values() for part in parts)
        return found
