"""Read event mentions off the network's tags."""

from dataclasses import replace

import numpy as np

from causelink.events.pieces import BEGIN, INSIDE, OUTSIDE, Piece
from causelink.spans.encode import Array
from causelink.text.words import Range

THRESHOLD = 0.35  # best for links on validation data: a missed mention costs more than a spare one


def with_detected_events(piece: Piece, tags: Array) -> Piece:
    """`tags` [N + 2, 3] are probabilities. A word's first token speaks for it."""
    starts = (np.flatnonzero(piece.word_starts) + 1).tolist()
    events: list[Range] = []
    for start, end in zip(starts, [*starts[1:], len(piece) - 1], strict=True):
        if 1 - tags[start, OUTSIDE] >= THRESHOLD:
            if events and events[-1][1] == start and tags[start, INSIDE] > tags[start, BEGIN]:
                start = events.pop()[0]
            events.append((start, end))
    return replace(piece, events=tuple(events))


def event_characters(piece: Piece) -> list[Range]:
    """The piece's events as whole words of the text."""
    return [(int(piece.words[a - 1, 0]), int(piece.words[b - 2, 1])) for a, b in piece.events]
