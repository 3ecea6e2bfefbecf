"""The supervised contrastive loss of ICCL (its equation 4)."""

import torch
from torch import Tensor
from torch.nn import functional as F


def contrastive_loss(
    anchors: Tensor, others: Tensor, positive: Tensor, negative: Tensor, temperature: float
) -> Tensor:
    """The mean over anchors of -log(the positives' share of exp(cosine / temperature)).

    `anchors` is [B, D]. `others` is [B, K, D], or [K, D] if all anchors share them. `positive` and
    `negative` are [B, K] and boolean. An anchor without a positive is left out.
    """
    anchors, others = F.normalize(anchors, dim=-1), F.normalize(others, dim=-1)
    cosines = (anchors[:, None] @ others.transpose(-1, -2))[:, 0]
    usable = positive.any(dim=1)
    logits, positive, negative = cosines[usable] / temperature, positive[usable], negative[usable]
    everything = logits.masked_fill(~(positive | negative), -torch.inf).logsumexp(dim=1)
    positives = logits.masked_fill(~positive, -torch.inf).logsumexp(dim=1)
    return (everything - positives).sum() / usable.sum().clamp(min=1)
