"""Probes: short texts, each with words that a cause and an effect must hold."""

from collections.abc import Iterable, Sequence
from typing import Any

from causelink.result import Relation, Result


def failed_probes(
    probes: Sequence[dict[str, Any]], results: Iterable[Result]
) -> list[dict[str, Any]]:
    """A probe that expects nothing passes only when nothing is found."""
    return [
        probe
        for probe, result in zip(probes, results, strict=True)
        if not all(any(_meets(r, **entry) for r in result.relations) for entry in probe["expect"])
        or (result.relations and not probe["expect"])
    ]


def _meets(relation: Relation, *, cause: str, effect: str, **labels: str) -> bool:
    """`labels` are the stance and the polarity, where a probe gives them."""
    return all(getattr(relation, name) == label for name, label in labels.items()) and all(
        own in span.text and other not in span.text
        for span, own, other in ((relation.cause, cause, effect), (relation.effect, effect, cause))
    )
