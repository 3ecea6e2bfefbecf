"""Set an event model's calibration and thresholds on validation data, and report its figures."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from statistics import fmean
from typing import Any

import numpy as np

from causelink.document import AnnotatedDocument
from causelink.event_evaluation import event_text, every_link, score_candidates
from causelink.events.linker import Candidates, Linker
from causelink.scoring.events import GOLD, count_links, f1, labels_of, link_scores
from causelink.spans.calibration import Calibration
from causelink.spans.finder import Domain
from causelink.training.sources import Dataset, is_causal

THRESHOLDS = np.arange(5, 96) / 100
SMOOTHING = 0.06  # F1 is averaged over nearby thresholds, as its peak on little data is chance


def tune(
    link: Linker,
    domains: Mapping[str, Domain],
    datasets: Sequence[Dataset],
    *,
    calibrate: bool = True,
    keep_thresholds: bool = False,
) -> tuple[dict[str, Domain], dict[str, Any]]:
    """The tuned domains, and the figures with them. A domain's first validated data tunes it."""
    tuned: dict[str, Domain] = {}
    figures = {}
    for dataset in datasets:
        if any(map(is_causal, documents := dataset.validation)):
            domain = domains[dataset.domain]
            found = link(list(map(event_text, documents)), domain)
            if dataset.domain not in tuned:
                fitted = domain if keep_thresholds else _fit(documents, found, domain, calibrate)
                tuned[dataset.domain] = fitted
            figures[dataset.name] = score_candidates(documents, found, tuned[dataset.domain])
    score = fmean(scores["f1"] for scores in figures.values())
    return {**domains, **tuned}, {"score": score, "datasets": figures}


def always_causal(documents: Sequence[AnnotatedDocument]) -> dict[str, float]:
    return link_scores([count_links(document, every_link(document)) for document in documents])


def _fit(
    documents: Sequence[AnnotatedDocument],
    found: Sequence[Candidates],
    domain: Domain,
    calibrate: bool,
) -> Domain:
    raw, right = np.array(
        [
            (probabilities.sum(), labels.linked(a, b))
            for labels, candidates in zip(map(labels_of, documents), found, strict=True)
            for (a, b), probabilities in zip(
                candidates.pairs.tolist(), candidates.probabilities, strict=True
            )
            if (a, b) not in labels.unknown
        ]
        or [(0.0, False)]
    ).T
    calibration = Calibration.fit(raw.tolist(), right.tolist()) if calibrate else Calibration()
    kept = (calibration.each(raw) if calibrate else raw) >= THRESHOLDS[:, None]
    gold = sum(count_links(document, [])[:, GOLD].sum() for document in documents)
    curve = f1(kept @ right, kept.sum(axis=1), gold)
    weights = np.exp(-0.5 * ((THRESHOLDS - THRESHOLDS[:, None]) / SMOOTHING) ** 2)
    best = THRESHOLDS[np.argmax(weights @ curve / weights.sum(axis=1))]
    return replace(domain, threshold=float(best), calibration=calibration)
