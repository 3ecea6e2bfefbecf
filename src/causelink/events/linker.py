"""What every event method takes and gives."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from causelink.document import Pair
from causelink.result import EventLink
from causelink.spans.calibration import Calibration
from causelink.spans.encode import Array
from causelink.spans.finder import Domain
from causelink.text.words import Range


@dataclass(frozen=True, kw_only=True)
class EventText:
    """All that a model sees of a document."""

    text: str
    events: Sequence[Range] | None = None
    """In text order. None asks the model to detect them."""
    sentences: Sequence[Range] | None = None
    """A corpus's own sentences. None asks for the text to be split."""
    within_sentence: bool = False
    swapped: frozenset[Pair] = frozenset()
    """Pairs to be shown with the later event first. Only the protocol `iccl-code` has any."""


@dataclass(frozen=True)
class Candidates:
    """The P pairs of a document that a model scored. Any other pair is not linked."""

    events: Sequence[Range]
    pairs: Array  # [P, 2], indexes into `events`, the earlier first
    probabilities: Array  # [P, 2], that the earlier causes the later, and the reverse

    def links(self, domain: Domain) -> list[EventLink]:
        """A pair is linked if its two directions together reach the threshold."""
        scores = self.probabilities.sum(axis=1)
        if domain.calibration != Calibration():
            scores = domain.calibration.each(scores)
        scores = scores.astype(float).round(4)
        links = []
        for n in np.flatnonzero(scores >= domain.threshold):
            forward, backward = self.probabilities[n]
            cause, effect = self.pairs[n, :: 1 if forward >= backward else -1].tolist()
            links.append(EventLink(cause=cause, effect=effect, score=float(scores[n])))
        return links


class Linker(Protocol):
    def __call__(
        self,
        texts: Sequence[EventText],
        domain: Domain,
        advance: Callable[[float], None] | None = None,
    ) -> list[Candidates]:
        """`advance` is told the share of the work that each step was."""
