"""Texts to relations, through any backend that runs the span network."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol

from causelink.result import Relation
from causelink.spans.calibration import Calibration
from causelink.spans.decode import Proposals, decode, distinct, weigh_by_tags
from causelink.spans.encode import Array, WindowEncoder, batches_by_length, network_inputs
from causelink.spans.rows import Answer, best_answers
from causelink.spans.screen import Stretch, passing, upper_inputs, without_repeats
from causelink.threads import in_threads

Backend = Callable[[dict[str, Array]], Sequence[Array]]

BATCH_TOKENS = 512  # small batches stay in the processor's cache
BATCHES_AT_ONCE = 16  # sorted by length together; their states are what takes memory
HINGE_FLOOR = 0.002  # weaker hinges add next to nothing to a score, and decoding them takes time


@dataclass(frozen=True, kw_only=True)
class Domain:
    """A labelling convention that the network has learnt, and how to read its scores."""

    index: int
    threshold: float = 0.5
    calibration: Calibration = field(default_factory=Calibration)
    tag_weight: float = 0.0
    screen: float = 0.0
    """Sentences with less chance of a relation leave the network early."""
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
    """Takes `network_inputs`, or after a screen `upper_inputs`. Returns batched `Proposals`."""
    screen: Backend | None = None
    """Takes `network_inputs`. Returns the lowest layers' states, and each sentence's chance."""
    workers: int = 1
    """How many batches run at once."""
    batch_tokens: int = BATCH_TOKENS

    def __call__(
        self,
        texts: Sequence[str],
        domain: Domain,
        advance: Callable[[float], None] | None = None,
    ) -> list[list[Relation]]:
        windows = [Stretch(n, w) for n, text in enumerate(texts) for w in self.encoder(text)]
        total = sum(len(stretch.window) for stretch in windows)
        floor = min(HINGE_FLOOR, domain.threshold / 20)
        cut = min(domain.screen, domain.threshold)

        def inputs(batch: list[Stretch]) -> dict[str, Array]:
            return network_inputs([s.window for s in batch], [domain.index] * len(batch))

        def step(batch: list[Stretch]) -> None:
            if advance:
                advance(sum(len(stretch.window) for stretch in batch) / total)

        if self.screen:
            passed = without_repeats(
                part
                for stretch, (states, chances) in self._run(self.screen, inputs, windows, step)
                for part in passing(stretch, states, chances, cut)
            )
            outputs = self._run(self.backend, upper_inputs, passed)
        else:
            outputs = self._run(self.backend, inputs, windows, step)
        found: list[list[Relation]] = [[] for _ in texts]
        for stretch, output in outputs:
            proposals = weigh_by_tags(Proposals(*output), domain.tag_weight, floor)
            for relation in decode(texts[stretch.text], stretch.window, proposals, floor):
                score = float(f"{domain.calibration(relation.score):.4g}")
                if score >= domain.threshold:
                    found[stretch.text].append(replace(relation, score=score))
        return [distinct(relations) for relations in found]

    def answer(
        self, texts: Sequence[str], counts: Sequence[int], domain: Domain
    ) -> list[list[Answer]]:
        return list(map(best_answers, self(texts, replace(domain, threshold=0.0)), counts))

    def _run(
        self,
        backend: Backend,
        inputs: Callable[[list[Stretch]], dict[str, Array]],
        stretches: Iterable[Stretch],
        done: Callable[[list[Stretch]], None] = lambda batch: None,
    ) -> Iterator[tuple[Stretch, Sequence[Array]]]:
        """Each stretch with its own rows of the outputs, in order."""
        for group in _groups(stretches, BATCHES_AT_ONCE * self.batch_tokens):
            numbers = list(batches_by_length([len(s.window) for s in group], self.batch_tokens))
            batches = [[group[n] for n in batch] for batch in numbers]
            outputs = in_threads(lambda batch: backend(inputs(batch)), batches, self.workers)
            rows: dict[int, Sequence[Array]] = {}
            for own, batch, output in zip(numbers, batches, outputs, strict=True):
                rows.update(zip(own, zip(*output, strict=True), strict=True))
                done(batch)
            yield from ((stretch, rows.pop(n)) for n, stretch in enumerate(group))


def _groups(stretches: Iterable[Stretch], tokens: int) -> Iterator[list[Stretch]]:
    group: list[Stretch] = []
    size = 0
    for stretch in stretches:
        group.append(stretch)
        if (size := size + len(stretch.window)) >= tokens:
            yield group
            group, size = [], 0
    yield group
