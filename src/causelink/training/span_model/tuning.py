"""Fit each domain's calibration and threshold on validation data, and score with them."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from statistics import fmean
from typing import Any

from causelink.document import AnnotatedDocument
from causelink.models.loading import SpanModel
from causelink.scoring.overlap import count_gold, judge, overlap_scores, tally
from causelink.spans.calibration import Calibration
from causelink.spans.finder import Domain, Finder
from causelink.training.sources import Dataset

LOWEST_RAW_SCORE = 0.03
THRESHOLDS = [n / 100 for n in range(20, 75, 5)]
SCREENS = (0.2, 0.1, 0.05, 0.02)
SCREEN_LOSS = 0.01  # the share of the right relations that a screen may cost

Judged = dict[str, tuple[list[tuple[float, bool]], int]]
"""For each dataset: its predictions' raw scores and rightness, and its number of gold relations."""


def tune(
    find: Finder,
    domains: Mapping[str, Domain],
    datasets: Sequence[Dataset],
    tag_weights: Sequence[float] = (),
) -> tuple[dict[str, Domain], dict[str, Any]]:
    """The tuned domains, and validation figures whose "score" is the datasets' mean overlap F1.

    Each of `tag_weights` is tried beside a domain's own, at the cost of a pass over the data.
    """
    tuned = dict(domains)
    figures: dict[str, dict[str, float]] = {}
    for name, domain in domains.items():
        if own := [d for d in datasets if d.domain == name and count_gold(d.validation)]:
            trials = [
                _tune_domain(find, replace(domain, tag_weight=weight, screen=0.0), own)
                for weight in dict.fromkeys([domain.tag_weight, *tag_weights])
            ]
            tuned[name], scores = max(trials, key=lambda trial: _mean_f1(trial[1]))
            figures |= scores
    return tuned, {"score": _mean_f1(figures), "datasets": figures}


def tune_screen(find: Finder, domain: Domain, documents: Sequence[AnnotatedDocument]) -> Domain:
    """The strictest screen that loses next to none of the relations found without one."""

    def right(screen: float) -> int:
        found = find([document.text for document in documents], replace(domain, screen=screen))
        return sum(is_right for _, is_right in judge(documents, found))

    enough = (1 - SCREEN_LOSS) * right(0.0)
    passed = (
        screen for screen in SCREENS if screen <= domain.threshold and right(screen) >= enough
    )
    return replace(domain, screen=next(passed, 0.0))


def validation_scores(model: SpanModel, datasets: Sequence[Dataset]) -> dict[str, Any]:
    """The same figures as `tune` gives, for a model whose domains are already set."""
    figures = {
        d.name: overlap_scores(
            d.validation, model.find([text.text for text in d.validation], model.domain(d.domain))
        )
        for d in datasets
        if count_gold(d.validation)
    }
    return {"score": _mean_f1(figures), "datasets": figures}


def _tune_domain(
    find: Finder, domain: Domain, datasets: Sequence[Dataset]
) -> tuple[Domain, dict[str, dict[str, float]]]:
    uncalibrated = replace(domain, threshold=LOWEST_RAW_SCORE, calibration=Calibration())
    judged: Judged = {
        d.name: (
            judge(d.validation, find([document.text for document in d.validation], uncalibrated)),
            count_gold(d.validation),
        )
        for d in datasets
    }
    pooled = [pair for pairs, _ in judged.values() for pair in pairs]
    calibration = Calibration.fit([raw for raw, _ in pooled], [right for _, right in pooled])
    scores = {
        threshold: {
            name: tally([right for raw, right in pairs if calibration(raw) >= threshold], gold)
            for name, (pairs, gold) in judged.items()
        }
        for threshold in THRESHOLDS
    }
    best = max(scores, key=lambda threshold: (_mean_f1(scores[threshold]), threshold))
    return replace(domain, threshold=best, calibration=calibration), scores[best]


def _mean_f1(scores: dict[str, dict[str, float]]) -> float:
    """Weighted by the root of each dataset's size, so that a small one cannot decide by chance."""
    weights = [math.sqrt(figures["gold"]) for figures in scores.values()]
    return fmean([figures["f1"] for figures in scores.values()], weights)
