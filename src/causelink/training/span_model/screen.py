"""The head that judges sentences early, and the two halves that it cuts the network into."""

from typing import TYPE_CHECKING

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from causelink.spans.encode import PRESENT, STARTS_SENTENCE

if TYPE_CHECKING:
    from causelink.training.span_model.network import SpanNetwork

WIDTH = 128
POOLS = 4


def sentence_members(features: Tensor) -> Tensor:
    """[B, S, T], 1 for the tokens of each sentence. The opening marker is in sentence 0."""
    sentence = features[..., STARTS_SENTENCE].cumsum(1).long()
    numbers = torch.arange(sentence.max() + 1, device=features.device)  # type: ignore[call-overload]
    members: Tensor = (sentence[:, None] == numbers[:, None]) * features[:, None, :, PRESENT]
    return members


class Screen(nn.Module):
    """Whether a sentence holds part of a relation, or lies between its two spans."""

    def __init__(self, hidden: int) -> None:
        super().__init__()
        self.tokens = nn.Linear(hidden, WIDTH)
        self.salience = nn.Linear(WIDTH, POOLS)
        self.context = nn.Linear(3 * WIDTH, WIDTH)
        self.verdict = nn.Linear(WIDTH, 1)

    def forward(self, states: Tensor, features: Tensor) -> Tensor:
        """[B, S] logits, from weighted means over each sentence and over its two neighbours."""
        members, tokens = sentence_members(features), F.gelu(self.tokens(states))
        salience = self.salience(tokens).transpose(1, 2)[:, :, None]
        weights = (salience + 1e4 * (members[:, None] - 1)).softmax(-1)  # [B, POOLS, S, T]
        values = tokens.reshape(tokens.shape[0], tokens.shape[1], POOLS, -1).transpose(1, 2)
        pooled = (weights @ values).transpose(1, 2).flatten(2) * members.amax(-1, keepdim=True)
        logits: Tensor = self.verdict(F.gelu(self.context(with_neighbours(pooled))))[..., 0]
        return logits


def with_neighbours(rows: Tensor) -> Tensor:
    """[B, N, D] to [B, N, 3D]: each row between the one before it and the one after."""
    edge = torch.zeros_like(rows[:, :1])
    before, after = torch.cat([edge, rows[:, :-1]], 1), torch.cat([rows[:, 1:], edge], 1)
    return torch.cat([before, rows, after], dim=-1)


class Half(nn.Module):
    def __init__(self, network: "SpanNetwork") -> None:
        super().__init__()
        self.network = network
        self.training = network.training


class LowerHalf(Half):
    def forward(self, ids: Tensor, features: Tensor, domain: Tensor) -> tuple[Tensor, Tensor]:
        """States [B, T, H], and each sentence's chance of a relation [B, S]."""
        states = self.network.begin(ids, features, domain)
        assert self.network.screen
        return states, self.network.screen(states, features).sigmoid()


class UpperHalf(Half):
    def forward(self, states: Tensor, features: Tensor) -> tuple[Tensor, ...]:
        return self.network.propose(self.network.finish(states, features), features)
