"""What a causal graph is made of."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from causelink.result import Polarity, Stance
from causelink.text.movement import Direction

Kind = Literal["causes", "prevents", "counteracts"]

_WEIGHTS: dict[Stance, float] = {"asserted": 1.0, "hedged": 0.5, "denied": 0.0}


@dataclass(frozen=True, slots=True, kw_only=True)
class Node:
    """A thing, or a movement of a thing, however it was worded."""

    id: str
    label: str
    """The subject and its movement, such as "higher fuel prices"."""
    subject: str
    direction: Direction | None
    unresolved: bool = False
    """Whether it is a phrase such as "the increase" whose meaning is unknown. These never merge."""
    terms: frozenset[str] = field(default=frozenset(), repr=False)
    """The stems of its subject, by which questions find it."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Evidence:
    """One statement of an edge. Offsets are into the text of the result at `position`."""

    position: int
    """Which of the graph's results holds it, counted from 0. Unlike `document`, this is unique."""
    document: str
    source: str | None
    meta: Mapping[str, Any]
    page: int | None
    origin: Literal["relation", "event_link"]
    index: int
    """Its place in the result's `relations` or `event_links`."""
    quote: str
    start: int
    end: int
    cause: tuple[int, int]
    """The words that the cause's node comes from: one item of a list, or a referent."""
    effect: tuple[int, int]
    score: float
    stance: Stance
    polarity: Polarity
    counteracting: bool
    """Whether the cause works against the effect, as what follows "offset by" does."""
    cause_amounts: tuple[str, ...]
    effect_amounts: tuple[str, ...]
    wording: str
    """Equal for quotes that repeat each other, as boilerplate does."""

    @property
    def kind(self) -> Kind:
        return "counteracts" if self.counteracting else self.polarity


@dataclass(frozen=True, slots=True, kw_only=True)
class Edge:
    """Every statement that one node causes, prevents or counteracts another."""

    cause: Node
    effect: Node
    kind: Kind
    evidence: tuple[Evidence, ...] = field(repr=False)

    @property
    def support(self) -> float:
        return support(self.evidence)

    @property
    def wordings(self) -> int:
        """How many different statements support it."""
        return len({item.wording for item in self.evidence if item.stance != "denied"})

    @property
    def documents(self) -> int:
        """How many documents support it."""
        return len({item.position for item in self.evidence if item.stance != "denied"})

    @property
    def contested(self) -> bool:
        """Whether it is denied in one place and stated in another."""
        return len({item.stance == "denied" for item in self.evidence}) == 2


def weight(evidence: Evidence) -> float:
    """The score, of which a hedged statement keeps half and a denied one nothing."""
    return evidence.score * _WEIGHTS[evidence.stance]


def support(evidence: Iterable[Evidence]) -> float:
    """The sum over wordings of the greatest weight of each."""
    best: dict[str, float] = {}
    for item in evidence:
        best[item.wording] = max(best.get(item.wording, 0.0), weight(item))
    return round(sum(best.values()), 4)
