"""Texts to relations, through any backend that runs the span network."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from causelink.result import Relation
from causelink.spans.calibration import Calibration
from causelink.spans.decode import Proposals, decode, distinct
from causelink.spans.encode import Array, WindowEncoder, batches_by_length, network_inputs

Backend = Callable[[dict[str, Array]], Sequence[Array]]
"""Takes `network_inputs` and returns the three fields of `Proposals`, each with a batch axis."""

BATCH_TOKENS = 512  # small batches stay in the processor's cache
HINGE_FLOOR = 0.002  # weaker hinges add next to nothing to a score, and decoding them takes time


@dataclass(frozen=True, kw_only=True)
class Domain:
    """A labelling convention that the network has learnt, and how to read its scores."""

    index: int
    threshold: float = 0.5
    calibration: Calibration = field(default_factory=Calibration)


@dataclass(frozen=True)
class SpanFinder:
    encoder: WindowEncoder
    backend: Backend

    def __call__(
        self,
        texts: Sequence[str],
        domain: Domain,
        advance: Callable[[float], None] | None = None,
    ) -> list[list[Relation]]:
        """The relations of each text. `advance` is told the share of the work each batch was."""
        windows = [(n, window) for n, text in enumerate(texts) for window in self.encoder(text)]
        lengths = [len(window) for _, window in windows]
        total = sum(lengths)
        floor = min(HINGE_FLOOR, domain.threshold / 20)
        found: list[list[Relation]] = [[] for _ in texts]
        for batch in batches_by_length(lengths, BATCH_TOKENS):
            inputs = network_inputs([windows[i][1] for i in batch], [domain.index] * len(batch))
            for i, *output in zip(batch, *self.backend(inputs), strict=True):
                n, window = windows[i]
                for relation in decode(texts[n], window, Proposals(*output), floor):
                    score = domain.calibration(relation.score)
                    if score >= domain.threshold:
                        found[n].append(replace(relation, score=score))
            if advance:
                advance(sum(lengths[i] for i in batch) / total)
        return [distinct(relations) for relations in found]
