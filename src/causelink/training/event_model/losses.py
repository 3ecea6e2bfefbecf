"""What an event network is trained to do."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from causelink.events.candidates import describe
from causelink.events.pieces import padded
from causelink.spans.encode import batches_by_length
from causelink.training.contrast import contrastive_loss
from causelink.training.event_model.examples import UNSCORED, Example
from causelink.training.event_model.frozen import FrozenLayers
from causelink.training.event_model.linker import WIDTH, Linking, classes
from causelink.training.event_model.network import SYNTAX, EventNetwork
from causelink.training.event_model.settings import EventSettings
from causelink.training.torch_backend import as_tensors

MEMORY = 256
PASS_TOKENS = 320  # a batch is read in several passes, each of sentences of like length
TAG_WEIGHT, COREFERENCE_WEIGHT = 0.3, 0.3

Described = dict[int, tuple[Tensor, Tensor]]


class Memory(nn.Module):
    """The latest h(e1) - h(e2) of non-causal and of causal pairs. They stand in for ICCL's
    demonstrations, and no prompt limits their number.
    """

    def __init__(self) -> None:
        super().__init__()
        self.offsets: Tensor
        self.register_buffer("offsets", torch.zeros(2, MEMORY, WIDTH))

    def forward(self, offsets: Tensor, causal: Tensor, temperature: float) -> Tensor:
        """The two classes count equally. The pairs are remembered afterwards."""
        stored = self.offsets.flatten(0, 1).clone()
        kinds = torch.arange(2, device=stored.device).repeat_interleave(MEMORY)
        filled, loss = stored.any(dim=1), offsets.new_zeros(())
        for kind in (0, 1):
            own = offsets[causal == kind]
            own = own[torch.randperm(len(own))[: MEMORY // 8]]
            alike = (kinds == kind).expand(len(own), -1)
            loss = loss + contrastive_loss(
                own, stored, alike & filled, ~alike & filled, temperature
            )
            self.offsets[kind] = torch.cat([own.detach(), self.offsets[kind]])[:MEMORY]
        return loss / 2


class EventLoss(nn.Module):
    def __init__(self, network: EventNetwork, settings: EventSettings) -> None:
        super().__init__()
        self.encoder = network.encoder  # first, so that the loop knows its weights as pretrained
        self.network, self.memory, self._settings = network, Memory(), settings
        self._frozen = FrozenLayers(network, settings.frozen_layers)

    def forward(self, examples: Sequence[Example]) -> Tensor:
        """Losses are sums, over a batch's tokens, so that a pair weighs the same in every batch."""
        described, loss = self._read(examples)
        offsets, causal = [], []
        for example, own in zip(examples, described, strict=True):
            if example.pairs is None or not len(example.pairs):
                continue
            assert example.answers is not None and example.doubts is not None
            linking = self._link(example, own)
            arrays = {"pairs": example.pairs, "answers": example.answers, "doubts": example.doubts}
            pairs, answers, doubts = as_tensors(arrays, self).values()
            earlier, later = pairs.T
            for logits in linking.passes:
                chances = classes(logits)[earlier, later].log_softmax(-1)
                right = chances.masked_fill(~answers, -torch.inf).logsumexp(-1)
                expected = (1 - doubts) * right + doubts * chances[:, 0]
                loss = loss - expected.sum() / len(linking.passes)
            if example.coreference is not None and self._settings.coreference:
                targets = torch.from_numpy(example.coreference).to(loss.device)
                same, known = linking.coreference, targets != UNSCORED
                loss = loss + COREFERENCE_WEIGHT * F.binary_cross_entropy_with_logits(
                    same[known], targets[known], reduction="sum"
                )
            forward = linking.events[earlier] - linking.events[later]
            offsets.append(torch.where(answers[:, 2:], -forward, forward))
            causal.append(~answers[:, 0])
        loss = 10 * loss / sum(map(len, examples))
        if self._settings.contrast and offsets:
            contrast = self.memory(
                torch.cat(offsets), torch.cat(causal), self._settings.temperature
            )
            loss = loss + self._settings.contrast * contrast
        return loss

    def _read(self, examples: Sequence[Example]) -> tuple[list[Described], Tensor]:
        """Each example's pieces as the linker takes them, and the loss of the mention tags."""
        described: list[Described] = [{} for _ in examples]
        places = [(n, number) for n, example in enumerate(examples) for number in example.pieces]
        pieces = [examples[n].pieces[number] for n, number in places]
        losses = []
        for group in batches_by_length(list(map(len, pieces)), PASS_TOKENS):
            reading, present = self._frozen([pieces[i].ids for i in group])
            domain = torch.tensor([examples[0].domain], device=present.device)
            tokens, tags, syntax = self.network.finish(reading, present, domain, self._frozen.count)
            gold = padded([examples[places[i][0]].tags[places[i][1]] for i in group])
            targets = torch.from_numpy(np.where(gold["present"], gold["ids"], UNSCORED))
            losses.append(
                F.cross_entropy(tags.transpose(1, 2), targets.to(tags.device), reduction="sum")
            )
            for i, own_tokens, own_syntax in zip(group, tokens, syntax, strict=True):
                (n, number), pooling = places[i], torch.from_numpy(pieces[i].pooling())
                described[n][number] = describe(
                    pieces[i], pooling.to(tokens), own_tokens, own_syntax
                )
        return described, TAG_WEIGHT * torch.stack(losses).sum()

    def _link(self, example: Example, described: Described) -> Linking:
        assert example.block
        block, (some, _) = example.block, next(iter(described.values()))
        vectors = some.new_zeros(len(block.near), some.shape[1])
        syntax = some.new_zeros(SYNTAX, *block.near.shape)
        block.fill(described, vectors, syntax)
        layout = as_tensors(block.layout() | {"domain": np.array([example.domain])}, self)
        return self.network.linker.link(vectors, syntax, **layout)
