"""Which of a block's M mentions are one event, and what follows from that for their links."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

VIEWS = 5  # of a mention: its word, two layers' states, the words around it, and its sentence
LIKENESS = 2 * VIEWS
EVIDENCE = 22


class Likeness(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.centres = nn.Parameter(torch.zeros(VIEWS, 1, width))
        self.scales = nn.Parameter(torch.ones(VIEWS, 1, width))
        self.same = nn.Sequential(nn.Linear(LIKENESS, 32), nn.GELU(), nn.Linear(32, 1))

    def forward(self, vectors: Tensor, together: Tensor) -> tuple[Tensor, Tensor]:
        """[M, M, LIKENESS] features, and [M, M] logits that two mentions corefer.

        Beside each cosine stands how far it is behind the best match in the other's sentence.
        """
        views = torch.stack(vectors.split(self.centres.shape[2], dim=1))
        units = F.normalize((views - self.centres) * self.scales, dim=2)
        cosines = units @ units.transpose(1, 2)
        best = (cosines[..., None] + 2 * (together - 1)).amax(2)
        behind = 2 * cosines - best - best.transpose(1, 2)
        features = 3 * torch.cat([cosines - 0.5, behind]).permute(1, 2, 0)
        return features, self.same(features)[..., 0] + 2 * features[..., 0] - 3


def gather_evidence(links: Tensor, corefer: Tensor, together: Tensor) -> Tensor:
    """[M, M, EVIDENCE]: what the first pass found for other mentions of the two events, for chains
    through a third, and for each event alone.
    """
    order = torch.arange(links.shape[0], device=links.device)
    itself = (order[:, None] == order[None]).to(links.dtype)
    mentions, stated = corefer + itself, links * together
    shares = mentions / mentions.sum(1, keepdim=True)
    degree = (stated + stated.T).sum(1)
    alone = (degree, mentions @ degree, mentions.sum(1), (links + links.T).sum(1))
    oriented = [
        _strongest(_strongest(mentions, stated), mentions),
        mentions @ stated @ mentions,
        shares @ links @ shares.T,
        links @ links,
        links,
        *(own[:, None].expand_as(links) for own in alone),
    ]
    symmetric = [
        corefer,
        mentions @ (together - itself) @ mentions,
        links.T @ links,
        links @ links.T,
    ]
    both_ways = [*oriented, *(matrix.T for matrix in oriented), *symmetric]
    return torch.log(torch.stack(both_ways, -1) + 0.03) + 1


def _strongest(left: Tensor, right: Tensor) -> Tensor:
    """A matrix product with the largest term in place of the sum."""
    return (left[:, :, None] * right[None]).amax(1)
