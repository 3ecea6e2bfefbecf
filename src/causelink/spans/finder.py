"""Texts to relations, through any backend that runs the span network."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol

from causelink.result import Relation
from causelink.spans.calibration import Calibration
from causelink.spans.decode import Proposals, decode, distinct, weigh_by_tags
from causelink.spans.encode import Array, WindowEncoder, batches_by_length, network_inputs
from causelink.spans.rows import Answer, best_answers
from causelink.threads import in_threads

Backend = Callable[[dict[str, Array]], Sequence[Array]]
"""Takes `network_inputs` and returns the fields of `Proposals`, each with a batch axis."""

BATCH_TOKENS = 512  # small batches stay in the processor's cache
HINGE_FLOOR = 0.002  # weaker hinges add next to nothing to a score, and decoding them takes time


@dataclass(frozen=True, kw_only=True)
class Domain:
    """A labelling convention that the network has learnt, and how to read its scores."""

    index: int
    threshold: float = 0.5
    calibration: Calibration = field(default_factory=Calibration)
    tag_weight: float = 0.0
    window: int = 0
    """How many sentences apart an event model may link two events."""


class Finder(Protocol):
    """What every span method offers."""

    def __call__(
        self, texts: Sequence[str], domain: Domain, advance: Callable[[float], None] | None = None
    ) -> list[list[Relation]]:
        """The relations of each text. `advance` is told the share of the work each step was."""

    def answer(
        self, texts: Sequence[str], counts: Sequence[int], domain: Domain
    ) -> list[list[Answer]]:
        """Exactly the given number of answers for each text, whatever the threshold."""


@dataclass(frozen=True)
class SpanFinder:
    encoder: WindowEncoder
    backend: Backend
    workers: int = 1
    """How many batches run at once."""

    def __call__(
        self,
        texts: Sequence[str],
        domain: Domain,
        advance: Callable[[float], None] | None = None,
    ) -> list[list[Relation]]:
        windows = [(n, window) for n, text in enumerate(texts) for window in self.encoder(text)]
        lengths = [len(window) for _, window in windows]
        total = sum(lengths)
        batches = list(batches_by_length(lengths, BATCH_TOKENS))
        floor = min(HINGE_FLOOR, domain.threshold / 20)

        def run(batch: list[int]) -> Sequence[Array]:
            chosen = [windows[i][1] for i in batch]
            return self.backend(network_inputs(chosen, [domain.index] * len(batch)))

        found: list[list[Relation]] = [[] for _ in texts]
        for batch, outputs in zip(batches, in_threads(run, batches, self.workers), strict=True):
            for i, *output in zip(batch, *outputs, strict=True):
                n, window = windows[i]
                proposals = weigh_by_tags(Proposals(*output), domain.tag_weight, floor)
                for relation in decode(texts[n], window, proposals, floor):
                    score = float(f"{domain.calibration(relation.score):.4g}")
                    if score >= domain.threshold:
                        found[n].append(replace(relation, score=score))
            if advance:
                advance(sum(lengths[i] for i in batch) / total)
        return [distinct(relations) for relations in found]

    def answer(
        self, texts: Sequence[str], counts: Sequence[int], domain: Domain
    ) -> list[list[Answer]]:
        return list(map(best_answers, self(texts, replace(domain, threshold=0.0)), counts))
