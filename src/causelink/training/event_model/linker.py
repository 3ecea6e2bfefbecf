"""The event network's linking half, on one block of M events. Cell [i, j] means "i causes j"."""

from itertools import accumulate
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from causelink.events.candidates import PLACE_KINDS

DOMAINS = 4
WIDTH = 128
EVIDENCE = 17


class Linking(NamedTuple):
    passes: list[Tensor]  # [M, M] logits against "none", the final pass last
    coreference: Tensor  # [M, M] logits that two mentions are one event
    events: Tensor  # [M, WIDTH]


class PairLinker(nn.Module):
    def __init__(self, width: int, syntax: int, *, second_pass: bool, coreference: bool) -> None:
        super().__init__()
        self._width, self._second_pass, self._coreference = width, second_pass, coreference
        self.dropout = nn.Dropout(0.0)
        self.event = nn.Sequential(nn.Linear(2 * width, WIDTH), nn.LayerNorm(WIDTH))
        self.roles = nn.Linear(WIDTH, 4 * WIDTH)
        self.pair = nn.Linear(2 * syntax + 4, WIDTH)
        self.places = nn.Parameter(torch.zeros(1 + DOMAINS, sum(PLACE_KINDS), WIDTH))
        self.first, self.second = _Verdict(), _Verdict()
        self.evidence = nn.Linear(EVIDENCE, WIDTH)
        self.alike = nn.Linear(WIDTH, 32)
        self.same = nn.Linear(4, 1)
        with torch.no_grad():  # before any training, mentions of one word corefer
            self.same.weight.copy_(torch.tensor([[5.0, 2.0, 2.0, 2.0]]))
            self.same.bias.fill_(-7.0)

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
        events = self.event(self.dropout(vectors[:, self._width :]))
        kinds = (*vectors.split(self._width, dim=1), self.alike(events))
        units = [F.normalize(kind, dim=1) for kind in kinds]
        cosines = torch.stack([unit @ unit.T for unit in units], -1)
        cause, effect, left, right = self.roles(self.dropout(events)).split(WIDTH, dim=1)
        table = self.places[0] + self.places.index_select(0, domain + 1)[0]
        starts = torch.tensor([0, *accumulate(PLACE_KINDS[:-1])], device=places.device)
        cells = (
            self.pair(torch.cat([syntax.permute(1, 2, 0), syntax.permute(2, 1, 0), cosines], -1))
            + F.embedding(places + starts, table).sum(2)
            + 0.5 * (cause[:, None] + effect[None] + left[:, None] * right[None])
        )
        same, passes = self.same(cosines)[..., 0], [self.first(cells, domain)]
        if self._second_pass:
            corefer = same.sigmoid() * near * (1 - together) * float(self._coreference)
            evidence = _evidence(directed(passes[0]).detach() * near, corefer.detach(), together)
            passes.append(self.second(cells + self.evidence(evidence), domain))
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


def _evidence(links: Tensor, corefer: Tensor, together: Tensor) -> Tensor:
    """[M, M, EVIDENCE]: what the first pass found for other mentions of the two events, for chains
    through a third, and for each event alone.
    """
    order = torch.arange(links.shape[0], device=links.device)
    mentions = corefer + (order[:, None] == order[None])
    shares = mentions / mentions.sum(1, keepdim=True)
    stated = links * together
    copied = mentions @ stated @ mentions
    degree, size = (stated + stated.T).sum(1), mentions.sum(1)
    oriented = [
        copied,
        shares @ links @ shares.T,
        links @ links,
        links,
        *(own[:, None].expand_as(links) for own in (degree, size, (links + links.T).sum(1))),
    ]
    symmetric = [corefer, mentions @ together @ mentions, links.T @ links + links @ links.T]
    both_ways = [*oriented, *(matrix.T for matrix in oriented), *symmetric]
    return torch.log(torch.stack(both_ways, -1) + 0.03) + 1
