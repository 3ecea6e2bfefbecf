"""The t-SNE map of h(e1) - h(e2) that the paper's Figure 5 shows."""

import random
from collections.abc import Sequence

from causelink.training.iccl.finder import Iccl
from causelink.training.iccl.instances import Instance

POINTS = 400
OUTCOMES = ("true negative", "false positive", "false negative", "true positive")


def embed(iccl: Iccl, pairs: Sequence[tuple[Instance, bool]], threshold: float) -> dict[str, str]:
    """A sample of the labelled pairs, as "x,y x,y ..." for each outcome."""
    from sklearn.manifold import TSNE  # slow to import

    sample = random.Random(0).sample(pairs, min(len(pairs), POINTS))
    if len(sample) < 4:
        return {}
    scores, offsets = iccl.read([query for query, _ in sample])
    perplexity = min(30, (len(sample) - 1) / 3)
    tsne = TSNE(perplexity=perplexity, metric="cosine", init="random", random_state=0)
    points: dict[str, list[str]] = {outcome: [] for outcome in OUTCOMES}
    for (_, causal), score, (x, y) in zip(
        sample, scores, tsne.fit_transform(offsets[:, -1]), strict=True
    ):
        points[OUTCOMES[2 * causal + int(score >= threshold)]].append(f"{x:.1f},{y:.1f}")
    return {outcome: " ".join(own) for outcome, own in points.items()}
