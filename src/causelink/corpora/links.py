"""Relations from marked spans and the links between them, as labelling tools save them."""

import logging
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import get_args

from causelink.result import Polarity, Relation, Span, Stance

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Mark:
    label: str
    """In lower case."""
    span: Span


@dataclass(frozen=True)
class Link:
    start: Hashable
    end: Hashable
    labels: Sequence[str] = ()


def linked_relations(
    marks: Mapping[Hashable, Mark], links: Iterable[Link]
) -> tuple[list[Relation], int]:
    """The relations, and how many links join marks that make none.

    A link between a cause and an effect is a relation, whichever way it is drawn. Its signal is
    the one linked to both of them, else to either. Links between events are another task's.
    """
    pairs = []
    signals: dict[Hashable, list[Hashable]] = {}
    stray = 0
    for link in links:
        ends = {marks[key].label: key for key in (link.start, link.end)}
        if ends.keys() == {"cause", "effect"}:
            pairs.append((ends["cause"], ends["effect"], link.labels))
        elif ends.keys() in ({"signal", "cause"}, {"signal", "effect"}):
            signals.setdefault(ends.get("cause", ends.get("effect")), []).append(ends["signal"])
        elif ends.keys() != {"event"}:
            stray += 1
    relations = []
    for cause, effect, labels in pairs:
        near = signals.get(effect, []) + signals.get(cause, [])
        signal = marks[max(near, key=near.count)].span if near else None
        relation = Relation(cause=marks[cause].span, effect=marks[effect].span, signal=signal)
        relations.append(qualified(relation, labels))
    return relations, stray


def qualified(relation: Relation, labels: Sequence[str]) -> Relation:
    """Take the stance and polarity from labels. Any other value overrides a default left there."""
    for field, values in (("stance", get_args(Stance)), ("polarity", get_args(Polarity))):
        for value in values:
            if value in labels:
                relation = replace(relation, **{field: value})
    return relation


def has_loose_marks(marks: Iterable[Mark], relations: Sequence[Relation]) -> bool:
    """Whether some cause or effect belongs to no relation."""
    used = {span for relation in relations for span in (relation.cause, relation.effect)}
    return any(mark.label in ("cause", "effect") and mark.span not in used for mark in marks)


def warn_of_loose_marks(places: Sequence[str]) -> None:
    """They are either what a deleted relation left behind, or a relation that was never linked."""
    if places:
        log.warning(
            "%d document(s), such as %s, have a cause or effect that is linked to nothing, so it "
            "counts as no relation. Link it if it is one.",
            *(len(places), places[0]),
        )
