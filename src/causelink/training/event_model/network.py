"""The event network's reading half. B is the batch, T the tokens and H the encoder's width."""

from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from transformers import PreTrainedModel

from causelink.training.event_model.linker import DOMAINS, PairLinker
from causelink.training.layers import attention_padding, require_bert, through_layer

EDGES = 32
NEARBY = 4
SYNTAX = EDGES + EDGES // 2


class Reading(NamedTuple):
    """What the encoder's layers have made so far."""

    states: list[Tensor]  # [B, T, H] each: the words alone, the middle layer if passed, the last
    attention: list[Tensor]  # [B, heads, T, T] each, as square roots


class EventNetwork(nn.Module):
    """Besides token vectors, it reads the encoder's attention between tokens. That shows how two
    words are joined whatever they are, which carries over to new topics.
    """

    def __init__(self, encoder: PreTrainedModel, **switches: Any) -> None:
        """`switches` are the linker's."""
        super().__init__()
        require_bert(encoder, "An event model")
        self.encoder: Any = encoder
        width, self.heads = encoder.config.hidden_size, encoder.config.num_attention_heads
        self.depth: int = encoder.config.num_hidden_layers
        self.edges = nn.Linear(self.depth * self.heads, 2 * EDGES)
        nn.init.normal_(self.edges.weight, std=0.5)
        self.gate = nn.Linear(width, EDGES // 2)
        self.tagger = nn.Sequential(
            nn.Linear(2 * width, 128), nn.GELU(), nn.Linear(128, 3 * (1 + DOMAINS))
        )
        self.linker = PairLinker(width, SYNTAX, **switches)

    def forward(self, ids: Tensor, present: Tensor, domain: Tensor) -> tuple[Tensor, ...]:
        """Token vectors [B, T, 5H], tag probabilities [B, T, 3] and syntax [B, SYNTAX, T, T]."""
        tokens, tags, syntax = self.finish(self.begin(ids, present, 0), present, domain, 0)
        return tokens, tags.softmax(-1), syntax

    def begin(self, ids: Tensor, present: Tensor, layers: int) -> Reading:
        embeddings = self.encoder.embeddings
        start = Reading([embeddings.word_embeddings(ids), embeddings(input_ids=ids)], [])
        return self._through(start, present, range(layers))

    def finish(
        self, reading: Reading, present: Tensor, domain: Tensor, done: int
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Go on after `done` layers. The tags are logits."""
        states, attention = self._through(reading, present, range(done, self.depth))
        by_domain = self.tagger(torch.cat(states[1:], -1)).unflatten(-1, (1 + DOMAINS, 3))
        tags = by_domain[:, :, 0] + by_domain.index_select(2, domain + 1)[:, :, 0]
        views = [*states, *_surroundings(states[0], states[1], present)]
        return torch.cat(views, -1), tags, self._syntax(attention, states[-1], present)

    def _through(self, reading: Reading, present: Tensor, layers: range) -> Reading:
        (*kept, hidden), attention = reading.states, list(reading.attention)
        padding = attention_padding(present)
        for number in layers:
            if number == self.depth // 2:
                kept.append(hidden)
            hidden, weights = through_layer(self.encoder.encoder.layer[number], hidden, padding)
            attention.append((weights + 1e-4).sqrt())
        return Reading([*kept, hidden], attention)

    def _syntax(self, attention: list[Tensor], last: Tensor, present: Tensor) -> Tensor:
        """Learnt edges between two tokens, and paths of two edges through a third: a connective."""
        maps = torch.cat(attention, 1)
        mixed = self.edges.weight @ maps.flatten(2) + self.edges.bias[:, None]
        mixed = mixed.reshape(maps.shape[0], -1, maps.shape[2], maps.shape[3])
        edges = F.relu(mixed[:, :EDGES] + mixed[:, EDGES:].transpose(2, 3))
        gates = (self.gate(last).sigmoid() * present[..., None]).transpose(1, 2)[:, :, None]
        paths = (edges[:, : EDGES // 2] * gates) @ edges[:, EDGES // 2 :].transpose(2, 3)
        return torch.cat([edges, torch.log1p(paths)], 1)


def _surroundings(words: Tensor, states: Tensor, present: Tensor) -> tuple[Tensor, Tensor]:
    """For each token, the mean of the words near it, and the mean state of its sentence."""
    order = torch.arange(present.shape[1], device=present.device)
    apart = (order[:, None] - order[None]).abs()
    nearby = ((apart > 0) & (apart <= NEARBY)) * present[:, None]
    whole = present[:, None] / present.sum(1)[:, None, None]
    return nearby @ words / (2 * NEARBY), (whole @ states).expand_as(states)
