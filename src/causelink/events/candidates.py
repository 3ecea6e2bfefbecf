"""Which pairs of events are scored, and what the linker is told about their places.

Events are linked in blocks of at most `BLOCK`, so time grows linearly with the document.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from causelink.events.pieces import Piece
from causelink.spans.encode import Array

REACH = 32  # two events further apart than this many are never paired
BLOCK = 2 * REACH

_TOKEN_STEPS = (1, 2, 3, 4, 5, 7, 9, 12, 16, 22, 30, 45)
_SENTENCE_STEPS = (1, 2, 3, 4, 6, 8, 12)
_EVENT_STEPS = (1, 2, 3, 4, 6, 9, 14)
_OPENING = 4  # a document's first sentences are told apart, as news puts its main events there
PLACE_KINDS = (
    *(2 * len(steps) + 1 for steps in (_TOKEN_STEPS, _SENTENCE_STEPS, _EVENT_STEPS)),
    _OPENING**2,
    2 * len(_SENTENCE_STEPS) + 1,
)


@dataclass(frozen=True)
class Block:
    """M consecutive events of a document, from the one numbered `first`."""

    first: int
    shares: list[tuple[int, slice, slice]]
    """For each piece in the block: its number, which of its events, and their place here."""
    places: Array  # [M, M, 5], a class of each of `PLACE_KINDS`
    near: Array  # [M, M], true for two different events within the window
    together: Array  # [M, M], true for events of one sentence
    scored: Array  # [P, 2], the pairs that this block answers for, the earlier first

    def layout(self) -> dict[str, Array]:
        """The linker's inputs that depend on no weights."""
        near, together = self.near.astype(np.float32), self.together.astype(np.float32)
        return {"places": self.places, "near": near, "together": together}

    def fill(self, described: Any, vectors: Any, syntax: Any) -> None:
        """Copy each piece's `describe` into `vectors` [M, D] and the zeros `syntax` [C, M, M]."""
        for number, own, here in self.shares:
            vectors[here] = described[number][0][own]
            syntax[:, here, here] = described[number][1][:, own, own]


def describe(piece: Piece, pooling: Any, tokens: Any, syntax: Any) -> tuple[Any, Any]:
    """Keep what the network says about a piece's E events: [E, D] and [C, E, E].

    `tokens` is [T, D] and `syntax` [C, T, T]. They may be NumPy arrays or PyTorch tensors.
    """
    heads = [start for start, _ in piece.events]
    return pooling @ tokens[: len(piece)], syntax[:, heads][:, :, heads]


def plan_blocks(pieces: Sequence[Piece], window: int) -> Iterator[Block]:
    """Blocks that score, once, every pair within `window` sentences and `REACH` events."""
    rows = [
        (number, piece.sentence, start, own)
        for number, piece in enumerate(pieces)
        for own, (start, _) in enumerate(piece.events)
    ]
    if not rows:
        return
    numbers, sentences, tokens, owns = np.array(rows).T
    ranks = np.unique(sentences, return_inverse=True)[1]  # among the sentences with events
    opening = ranks.clip(max=_OPENING - 1)
    order = np.arange(len(rows))
    beyond = np.minimum(np.searchsorted(sentences, sentences + window, "right"), order + REACH + 1)
    first = 0
    while first < len(rows):
        here = slice(first, min(first + BLOCK, len(rows)))
        following = int(np.searchsorted(beyond, here.stop, "right"))
        apart, between = _gaps(sentences[here]), _gaps(order[here])
        near = (abs(apart) <= window) & (abs(between) <= REACH) & (between != 0)
        places = [
            _classes(_gaps(tokens[here]) * (_gaps(numbers[here]) == 0), _TOKEN_STEPS),
            _classes(apart, _SENTENCE_STEPS),
            _classes(between, _EVENT_STEPS),
            opening[here, None] * _OPENING + opening[None, here],
            _classes(_gaps(ranks[here]), _SENTENCE_STEPS),
        ]
        shares = [
            (int(number), slice(own := owns[first + at], own + count), slice(at, at + count))
            for number, at, count in zip(
                *np.unique(numbers[here], return_index=True, return_counts=True), strict=True
            )
        ]
        scored = np.argwhere(np.triu(near)[: following - first])
        yield Block(first, shares, np.stack(places, -1).astype(np.int64), near, apart == 0, scored)
        first = following


def _gaps(positions: Array) -> Array:
    """[M, M], how far each column's event lies after each row's."""
    return np.asarray(positions[None] - positions[:, None])


def _classes(gaps: Array, steps: Sequence[int]) -> Array:
    return np.asarray(len(steps) + np.sign(gaps) * np.searchsorted(steps, abs(gaps), "right"))
