"""What a causal graph is made of."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields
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

    def __hash__(self) -> int:
        return hash(self.id)

    def to_dict(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self) if field.repr}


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
    forecast: bool
    """Whether it says what will or would happen, rather than what did."""
    counteracting: bool
    """Whether the cause works against the effect, as what follows "offset by" does."""
    cause_amounts: tuple[str, ...]
    effect_amounts: tuple[str, ...]
    wording: str
    """Equal for quotes that repeat each other, as boilerplate does."""

    @property
    def kind(self) -> Kind:
        return "counteracts" if self.counteracting else self.polarity

    def to_dict(self) -> dict[str, Any]:
        values = ((field.name, getattr(self, field.name)) for field in fields(self))
        record = {name: list(value) if type(value) is tuple else value for name, value in values}
        return record | {"meta": dict(self.meta)}


@dataclass(frozen=True, slots=True, kw_only=True)
class Attested:
    """Something that statements speak for or against."""

    evidence: tuple[Evidence, ...] = field(repr=False)

    @property
    def stance(self) -> Stance:
        """That of its firmest statement."""
        return max((item.stance for item in self.evidence), key=_WEIGHTS.__getitem__)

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

    def summary(self) -> dict[str, Any]:
        names = ("stance", "wordings", "documents", "contested")
        return {name: getattr(self, name) for name in names}


@dataclass(frozen=True, slots=True, kw_only=True)
class Edge(Attested):
    """Every statement that one node causes, prevents or counteracts another, the firmest first."""

    cause: Node
    effect: Node
    kind: Kind

    @property
    def support(self) -> float:
        return support(self.evidence)


def weight(evidence: Evidence) -> float:
    """The score, of which a hedged statement keeps half and a denied one nothing."""
    return evidence.score * _WEIGHTS[evidence.stance]


def support(evidence: Iterable[Evidence]) -> float:
    """The sum over wordings of the greatest weight of each."""
    best: dict[str, float] = {}
    for item in evidence:
        best[item.wording] = max(best.get(item.wording, 0.0), weight(item))
    return round(sum(best.values()), 4)
