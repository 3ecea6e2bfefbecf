"""The event network's linking half, on one block of M events. Cell [i, j] means "i causes j"."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from causelink.events.candidates import PLACE_KINDS
from causelink.training.event_model.coreference import EVIDENCE, LIKENESS, Likeness, gather_evidence

DOMAINS = 4
WIDTH = 128
GROWTH = 0.8  # a longer document has more links, but fewer for each pair


class Linking(NamedTuple):
    passes: list[Tensor]  # [M, M] logits against "none", the final pass last
    coreference: Tensor  # [M, M] logits that two mentions are one event
    events: Tensor  # [M, WIDTH]


class PairLinker(nn.Module):
    def __init__(
        self,
        width: int,
        syntax: int,
        *,
        second_pass: bool,
        coreference: bool,
        rates: Sequence[Sequence[float]] = ((0.0, 0.0),) * DOMAINS,
    ) -> None:
        """`rates` are each domain's for `levelled`."""
        super().__init__()
        self.rates: Tensor
        self.register_buffer("rates", torch.tensor(rates), persistent=False)
        self._width, self._second_pass, self._coreference = width, second_pass, coreference
        self._levelled = levelled if any(map(any, rates)) else lambda logits, *_: logits
        self.dropout = nn.Dropout(0.0)
        self.event = nn.Sequential(nn.Linear(2 * width, WIDTH), nn.LayerNorm(WIDTH))
        self.roles = nn.Linear(WIDTH, 4 * WIDTH)
        self.pair = nn.Linear(2 * syntax, WIDTH)
        self.places = nn.Parameter(torch.zeros(1 + DOMAINS, sum(PLACE_KINDS), WIDTH))
        self.first, self.second = _Verdict(), _Verdict()
        self.evidence = nn.Linear(EVIDENCE, WIDTH)
        self.likeness = Likeness(width)
        self.alike = nn.Linear(LIKENESS + 1, WIDTH)

    def forward(
        self,
        vectors: Tensor,
        syntax: Tensor,
        places: Tensor,
        near: Tensor,
        together: Tensor,
        domain: Tensor,
    ) -> Tensor:
        return directed(self.link(vectors, syntax, places, near, together, domain).passes[-1])

    def link(
        self,
        vectors: Tensor,
        syntax: Tensor,
        places: Tensor,
        near: Tensor,
        together: Tensor,
        domain: Tensor,
    ) -> Linking:
        events = self.event(self.dropout(vectors[:, self._width : 3 * self._width]))
        likeness, same = self.likeness(vectors, together)
        corefer = same.sigmoid() * near * (1 - together) * float(self._coreference)
        cause, effect, left, right = self.roles(self.dropout(events)).split(WIDTH, dim=1)
        table = self.places[0] + self.places.index_select(0, domain + 1)[0]
        starts = torch.tensor([0, *accumulate(PLACE_KINDS[:-1])], device=places.device)
        cells = (
            self.pair(torch.cat([syntax.permute(1, 2, 0), syntax.permute(2, 1, 0)], -1))
            + self.alike(torch.cat([likeness, corefer[..., None]], -1))
            + F.embedding(places + starts, table).sum(2)
            + 0.5 * (cause[:, None] + effect[None] + left[:, None] * right[None])
        )
        scopes = torch.stack([near * together, near * (1 - together)])
        rates = self.rates.index_select(0, domain)[0]
        passes = [self._levelled(self.first(cells, domain), scopes, rates)]
        if self._second_pass:
            evidence = gather_evidence(directed(passes[0]).detach() * near, corefer, together)
            logits = self.second(cells + self.evidence(evidence), domain)
            passes.append(self._levelled(logits, scopes, rates))
        return Linking(passes, same, events)


class _Verdict(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.hidden = nn.Linear(WIDTH, WIDTH // 2)
        self.output = nn.Linear(WIDTH // 2, 1 + DOMAINS)

    def forward(self, cells: Tensor, domain: Tensor) -> Tensor:
        logits: Tensor = self.output(F.gelu(self.hidden(F.gelu(cells))))
        return logits[..., 0] + logits.index_select(2, domain + 1)[..., 0] - 3  # links are rare


def classes(logits: Tensor) -> Tensor:
    """[M, M, 3] logits of none, row causes column, and column causes row."""
    return torch.stack([torch.zeros_like(logits), logits, logits.T], -1)


def directed(logits: Tensor) -> Tensor:
    return classes(logits).softmax(-1)[..., 1]


def levelled(logits: Tensor, scopes: Tensor, rates: Tensor) -> Tensor:
    """Shift the logits until the pairs of each scope hold the usual number of links.

    A network is surer on topics that it knows, so no one threshold would suit a new one. `scopes`
    [2, M, M] are the pairs within a sentence and across. A rate of 0 leaves its scope as it is.
    """
    usual = rates * (scopes.sum((1, 2)) / 2) ** GROWTH + 1e-6
    for _ in range(6):
        expected = (directed(logits) * scopes).sum((1, 2)) + 1e-6
        shifts = torch.log(usual / expected) * (rates > 0)
        logits = logits + (shifts[:, None, None] * scopes).sum(0)
    return logits
