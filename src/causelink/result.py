"""What extraction returns."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

SCHEMA = 1

Stance = Literal["asserted", "hedged", "denied"]
Polarity = Literal["causes", "prevents"]


@dataclass(frozen=True, slots=True)
class Span:
    """A stretch of a document. Offsets are half-open and count code points."""

    start: int
    end: int
    text: str

    @classmethod
    def of(cls, document_text: str, start: int, end: int) -> "Span":
        return cls(start, end, document_text[start:end])


@dataclass(frozen=True, slots=True, kw_only=True)
class Relation:
    """A cause, its effect, and the words that link them if there are any."""

    cause: Span
    effect: Span
    signal: Span | None = None
    score: float = 1.0
    stance: Stance = "asserted"
    polarity: Polarity = "causes"
    page: int | None = None
    cause_referent: Span | None = None
    """What the cause stands for, when it only points back, as "This" or "The increase" does."""
    effect_referent: Span | None = None

    @property
    def start(self) -> int:
        return min(span.start for span in (self.cause, self.effect, self.signal) if span)

    @property
    def end(self) -> int:
        return max(span.end for span in (self.cause, self.effect, self.signal) if span)


@dataclass(frozen=True, slots=True, kw_only=True)
class EventLink:
    """A directed link between two of a result's `events`, given by their indexes."""

    cause: int
    effect: int
    score: float = 1.0
    page: int | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Result:
    """One document and its relations, in text order."""

    id: str
    source: str | None = None
    meta: Mapping[str, Any] = field(default_factory=dict)
    text: str
    relations: tuple[Relation, ...] = ()
    events: tuple[Span, ...] = ()
    event_links: tuple[EventLink, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        """The record that the JSON Lines output holds."""
        return {
            "schema": SCHEMA,
            "id": self.id,
            "source": self.source,
            "meta": dict(self.meta),
            "text": self.text,
            "relations": [asdict(relation) for relation in self.relations],
            "events": [asdict(event) for event in self.events],
            "event_links": [asdict(link) for link in self.event_links],
        }

    def _repr_html_(self) -> str:
        """How a notebook draws the result."""
        from causelink.report.notebook import result_html

        return result_html(self)
