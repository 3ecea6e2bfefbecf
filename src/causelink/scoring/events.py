"""Precision, recall and F1 of event links. See docs/events.md."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from causelink.document import AnnotatedDocument, EventLabels
from causelink.spans.encode import Array
from causelink.text.sentences import sentence_ranges
from causelink.text.words import Range

Link = tuple[Range, Range]
"""The characters of a cause and of its effect."""

RIGHT, RIGHT_WAY, PREDICTED, GOLD = range(4)
RESAMPLES = 1000


def labels_of(document: AnnotatedDocument) -> EventLabels:
    return document.event_labels or EventLabels()


def sentence_finder(document: AnnotatedDocument) -> Callable[[Range], int]:
    starts = [start for start, _ in labels_of(document).sentences or sentence_ranges(document.text)]
    return lambda event: bisect_right(starts, event[0])


def count_links(document: AnnotatedDocument, predicted: Iterable[Link]) -> Array:
    """[2, 4] counts, within a sentence and across. A pair counts once, however it is listed."""
    labels, events, sentence = labels_of(document), document.events or (), sentence_finder(document)
    gold = {(events[cause], events[effect]) for cause, effect in labels.links}
    unknown = {frozenset((events[a], events[b])) for a, b in labels.unknown}
    counts = np.zeros((2, 4), int)
    for a, b in {tuple(sorted(link)) for link in gold}:
        counts[int(sentence(a) != sentence(b)), GOLD] += 1
    for pair, (a, b) in {frozenset(link): link for link in predicted}.items():
        if pair not in unknown:
            right = (a, b) in gold or (b, a) in gold
            counts[int(sentence(a) != sentence(b)), :GOLD] += right, (a, b) in gold, 1
    if labels.within_sentence:
        counts[1] = 0
    return counts


def link_scores(counts: Sequence[Array]) -> dict[str, float]:
    """The figures of the documents' `count_links` together, with a bootstrap interval for F1."""
    table = np.array(counts)
    within, across = table.sum(axis=0)
    scores: dict[str, float] = {}
    for way, right in (("", RIGHT), ("directed_", RIGHT_WAY)):
        for scope, row in (("", within + across), ("within_", within), ("across_", across)):
            if not scope or row[GOLD] or row[PREDICTED]:
                scores[f"{way}{scope}precision"] = float(row[right] / max(row[PREDICTED], 1))
                scores[f"{way}{scope}recall"] = float(row[right] / max(row[GOLD], 1))
                scores[f"{way}{scope}f1"] = float(f1(row[right], row[PREDICTED], row[GOLD]))
    shares = np.full(len(table), 1 / len(table))
    drawn = np.random.default_rng(0).multinomial(len(table), shares, RESAMPLES) @ table.sum(axis=1)
    low, high = np.quantile(f1(*drawn.T[[RIGHT, PREDICTED, GOLD]]), [0.025, 0.975])
    return scores | {
        "f1_low": float(low),
        "f1_high": float(high),
        "gold": int(within[GOLD] + across[GOLD]),
        "predicted": int(within[PREDICTED] + across[PREDICTED]),
    }


def f1(right: Array | int, predicted: Array | int, gold: Array | int) -> Array:
    return np.asarray(2 * right / np.maximum(predicted + gold, 1))
