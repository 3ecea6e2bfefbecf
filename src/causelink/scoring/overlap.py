"""Overlap F1.

A predicted relation matches a gold one when cause and effect each have a word-level intersection
over union of at least 0.5. Matches are one to one, and every prediction on a non-causal text is a
false one. A word is a run of characters between white space that holds a letter or a digit.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from causelink.document import AnnotatedDocument
from causelink.result import Relation, Span

Predictions = Sequence[Sequence[Relation]]


def unique(relations: Sequence[Relation]) -> list[Relation]:
    """Gold relations without the repeats that some corpora have."""
    return list({(r.cause, r.effect): r for r in relations}.values())


def match(text: str, gold: Sequence[Relation], predicted: Sequence[Relation]) -> list[bool]:
    """Which predictions are right, in a largest one-to-one matching.

    Better scored predictions are matched first, so the answer also holds for every threshold.
    """
    words = [m.span() for m in re.finditer(r"\S+", text) if any(map(str.isalnum, m.group()))]
    starts, ends = [start for start, _ in words], [end for _, end in words]

    def agree(a: Span, b: Span) -> bool:
        x, y = (range(bisect_right(ends, s.start), bisect_left(starts, s.end)) for s in (a, b))
        shared = min(x.stop, y.stop) - max(x.start, y.start)
        return a == b or (shared > 0 and 2 * shared >= len(x) + len(y) - shared)

    gold = unique(gold)
    options = [
        [n for n, g in enumerate(gold) if agree(p.cause, g.cause) and agree(p.effect, g.effect)]
        for p in predicted
    ]
    taken_by: dict[int, int] = {}

    def assign(prediction: int, tried: set[int]) -> bool:
        for n in options[prediction]:
            if n not in tried:
                tried.add(n)
                if n not in taken_by or assign(taken_by[n], tried):
                    taken_by[n] = prediction
                    return True
        return False

    right = [False] * len(predicted)
    for prediction in sorted(range(len(predicted)), key=lambda n: -predicted[n].score):
        right[prediction] = assign(prediction, set())
    return right


def judge(gold: Sequence[AnnotatedDocument], predicted: Predictions) -> list[tuple[float, bool]]:
    """Each prediction's score, and whether it is right."""
    return [
        (relation.score, right)
        for document, relations in zip(gold, predicted, strict=True)
        for relation, right in zip(
            relations, match(document.text, document.relations, relations), strict=True
        )
    ]


def count_gold(gold: Sequence[AnnotatedDocument]) -> int:
    return sum(len(unique(document.relations)) for document in gold)


def overlap_scores(gold: Sequence[AnnotatedDocument], predicted: Predictions) -> dict[str, float]:
    return tally([right for _, right in judge(gold, predicted)], count_gold(gold))


def tally(right: Sequence[bool], expected: int) -> dict[str, float]:
    hits = sum(right)
    return {
        "precision": hits / max(len(right), 1),
        "recall": hits / max(expected, 1),
        "f1": 2 * hits / max(len(right) + expected, 1),
        "gold": expected,
        "predicted": len(right),
    }
