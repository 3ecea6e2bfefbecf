"""BIO labels: from spans, through Viterbi decoding, and back to runs of tokens."""

from collections.abc import Iterable
from itertools import groupby

import numpy as np

from causelink.result import Relation
from causelink.spans.encode import Array
from causelink.text.words import Range

LABELS = OUTSIDE, BEGIN_CAUSE, IN_CAUSE, BEGIN_EFFECT, IN_EFFECT = range(5)
START = len(LABELS)  # the row of the transition table that leads to a text's first label
NEVER = -1e4  # the log probability of a transition that training never shows


def bio_labels(offsets: Array, relation: Relation) -> Array:
    """[N] labels for N tokens with character `offsets` [N, 2]."""
    labels = np.full(len(offsets), OUTSIDE)
    for span, begin in ((relation.cause, BEGIN_CAUSE), (relation.effect, BEGIN_EFFECT)):
        inside = np.flatnonzero((offsets[:, 1] > span.start) & (offsets[:, 0] < span.end))
        labels[inside] = begin + 1
        labels[inside[:1]] = begin
    return labels


def count_transitions(sequences: Iterable[Array]) -> Array:
    """[6, 5]: the log probability of each label after each label, and after `START`."""
    counts = np.zeros((START + 1, len(LABELS)))
    for labels in sequences:
        np.add.at(counts, (np.concatenate([[START], labels[:-1]]), labels), 1)
    shares = counts / counts.sum(axis=1, keepdims=True).clip(min=1)
    return np.asarray(np.log(shares, out=np.full_like(shares, NEVER), where=counts > 0))


def viterbi(scores: Array, transitions: Array) -> Array:
    """The [N] labels with the highest sum of `scores` [N, 5] and transitions."""
    if not len(scores):
        return np.zeros(0, dtype=int)
    best = transitions[START] + scores[0]
    came_from = []
    for row in scores[1:]:
        paths = best[:, None] + transitions[:START]
        came_from.append(paths.argmax(axis=0))
        best = paths.max(axis=0) + row
    path = [best.argmax()]
    for step in reversed(came_from):
        path.append(step[path[-1]])
    return np.array(path[::-1])


def longest_run(labels: Array, begin: int) -> Range | None:
    """The longest stretch of tokens in one role, which is named by its B label."""
    runs, position = [], 0
    for in_role, group in groupby(labels, key=lambda label: label in (begin, begin + 1)):
        length = len(list(group))
        if in_role:
            runs.append((position, position + length))
        position += length
    return max(runs, key=lambda run: run[1] - run[0], default=None)
