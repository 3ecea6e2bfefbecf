"""Turn the span network's output into relations.

A relation is two spans, a left and a right one. Its *hinge* is the last token of the left span,
the first token of the right span, and which of the two is the cause. The network proposes hinges,
each with its own probability, and for each points to the outer ends and to the signal.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from causelink.result import Relation, Span
from causelink.spans.brackets import paired
from causelink.spans.encode import Array, Window

CAUSE_FIRST, EFFECT_FIRST = range(2)
LEFT_START, RIGHT_END, SIGNAL_START, SIGNAL_END = range(4)
NO_SIGNAL = 0  # both signal pointers rest on the opening marker
MAX_SIGNAL_TOKENS = 10
MIN_SIGNAL_PROBABILITY = 0.3
MAX_TAG_ODDS = 4.0
IMPOSSIBLE = 1e-30  # hinges that the network masked out have no more than this


@dataclass(frozen=True, slots=True)
class Proposals:
    """The network's K best hinges in one window of T tokens."""

    hinges: Array  # [K, 3]: order, last token on the left, first token on the right
    probabilities: Array  # [K]
    pointers: Array  # [K, 4, T]: a distribution over tokens for each kind of pointer
    tags: Array  # [T, 3]: the log odds that a token is in a cause, an effect and a signal


def decode(text: str, window: Window, proposals: Proposals, floor: float) -> list[Relation]:
    """Distinct relations from the hinges above `floor`, with uncalibrated scores.

    Hinges a word or two apart are readings of one relation. The likeliest reading gives the spans,
    and the score is the chance that any reading which would count as a match for it is right.
    """
    readings = [
        _read(text, window, hinge, float(probability), pointers[:, : len(window)])
        for hinge, probability, pointers in zip(
            proposals.hinges, proposals.probabilities, proposals.pointers, strict=True
        )
        if probability > max(floor, IMPOSSIBLE)
    ]
    kept: list[Relation] = []
    for _, reading in sorted(readings, key=lambda pair: -pair[0]):
        for n, relation in enumerate(kept):
            if _matches(relation, reading):
                either = relation.score + (1 - relation.score) * reading.score
                kept[n] = replace(relation, score=either)
                break
        else:
            kept.append(reading)
    return distinct(r for r in kept if _has_words(r.cause) and _has_words(r.effect))


def weigh_by_tags(proposals: Proposals, weight: float, floor: float) -> Proposals:
    """Among hinges whose spans overlap, move probability to those that the token tags agree with.

    Tags are the better judge of links between whole sentences. Half of each probability stays where
    it is, so that the shorter of two true relations survives.
    """
    live = np.flatnonzero(proposals.probabilities > max(floor, IMPOSSIBLE))
    if not weight or len(live) < 2:
        return proposals
    order, left_end, right_start = proposals.hinges[live].T[:, :, None]
    left_start, right_end = proposals.pointers[live, :2].argmax(axis=2).T[:, :, None]
    token = np.arange(len(proposals.tags))
    left = (left_start <= token) & (token <= left_end)  # [live, T]
    right = (right_start <= token) & (token <= right_end)
    odds = proposals.tags.T.clip(-MAX_TAG_ODDS, MAX_TAG_ODDS).astype(float)
    agreement = (left * odds[order[:, 0]] + right * odds[1 - order[:, 0]]).sum(axis=1)
    overlaps = (left | right) @ (left | right).T
    old = proposals.probabilities[live].astype(float)
    lead = np.where(overlaps, weight * (agreement - agreement[:, None]), -np.inf).clip(max=100)
    moved = old * (overlaps @ old) / (np.exp(lead) @ old)
    probabilities = proposals.probabilities.copy()
    probabilities[live] = (old + moved.clip(max=1)) / 2
    return replace(proposals, probabilities=probabilities)


def distinct(relations: Iterable[Relation]) -> list[Relation]:
    """Of relations that link the same two places, in either direction, keep the best scored."""
    kept: list[Relation] = []
    cluster: list[Relation] = []
    reach = 0
    for relation in sorted(relations, key=lambda r: r.start):
        if relation.start >= reach:
            kept += _best_of(cluster)
            cluster = []
        cluster.append(relation)
        # Rivals overlap on the left side, so clusters stay small however long the document is.
        reach = max(reach, min(relation.cause.end, relation.effect.end))
    return sorted(kept + _best_of(cluster), key=text_order)


def text_order(relation: Relation) -> tuple[int, int]:
    first, second = sorted((relation.cause.start, relation.effect.start))
    return first, second


def _best_of(relations: list[Relation]) -> list[Relation]:
    kept: list[Relation] = []
    for relation in sorted(relations, key=lambda r: -r.score):
        if not any(_rivals(relation, other) for other in kept):
            kept.append(relation)
    return kept


def _read(
    text: str, window: Window, hinge: Array, probability: float, pointers: Array
) -> tuple[float, Relation]:
    """The probability of the best exact spans for a hinge, and the relation that they make."""

    def span(first: int, last: int) -> Span:
        return Span.of(text, int(window.offsets[first, 0]), int(window.offsets[last, 1]))

    order, left_end, right_start = map(int, hinge)
    leftward, rightward = pointers[LEFT_START, left_end::-1], pointers[RIGHT_END, right_start:]
    left = span(left_end - int(leftward.argmax()), left_end)
    right = span(right_start, right_start + int(rightward.argmax()))
    left = paired(text, left, 0, right.start)
    right = paired(text, right, left.end, len(text))
    signal = _signal(pointers[SIGNAL_START], pointers[SIGNAL_END])
    cause, effect = (left, right) if order == CAUSE_FIRST else (right, left)
    return probability * float(leftward.max() * rightward.max()), Relation(
        cause=cause,
        effect=effect,
        signal=span(*signal) if signal else None,
        score=probability * _near_best(leftward) * _near_best(rightward),
    )


def _has_words(span: Span) -> bool:
    return any(map(str.isalnum, span.text))


def _near_best(by_length: Array) -> float:
    """The probability that a span is between half and twice its likeliest length."""
    best = int(by_length.argmax())
    return float(by_length[best // 2 : 2 * best + 2].sum())


def _signal(starts: Array, ends: Array) -> tuple[int, int] | None:
    first = int(starts.argmax())
    if first == NO_SIGNAL or starts[first] < MIN_SIGNAL_PROBABILITY:
        return None
    following = ends[first : first + MAX_SIGNAL_TOKENS]
    return first, first + int(np.argmax(following))


def _shared(a: Span, b: Span) -> int:
    return min(a.end, b.end) - max(a.start, b.start)


def _matches(a: Relation, b: Relation) -> bool:
    return all(
        2 * _shared(x, y) >= max(x.end, y.end) - min(x.start, y.start)
        for x, y in ((a.cause, b.cause), (a.effect, b.effect))
    )


def _rivals(a: Relation, b: Relation) -> bool:
    def same_place(x: Span, y: Span) -> bool:
        return 2 * _shared(x, y) >= min(x.end - x.start, y.end - y.start)

    return (same_place(a.cause, b.cause) and same_place(a.effect, b.effect)) or (
        same_place(a.cause, b.effect) and same_place(a.effect, b.cause)
    )
