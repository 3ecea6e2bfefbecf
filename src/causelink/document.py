"""What goes into extraction and training."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from causelink.errors import InputError
from causelink.result import Relation

Pair = tuple[int, int]
"""Two of a document's events, by their indexes."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Document:
    """A text, with the identity and metadata that its result will carry."""

    id: str
    text: str
    source: str | None = None
    meta: Mapping[str, Any] = field(default_factory=dict)
    page_starts: tuple[int, ...] = ()
    """Where in `text` each page begins, if the source has pages. The first is 0."""
    events: Sequence[tuple[int, int]] | None = None
    """The start and end of each event to link. None leaves it to the model to detect them."""

    def __post_init__(self) -> None:
        for number, (start, end) in enumerate(self.events or ()):
            if problem := _problem(self.text, start, end):
                raise InputError(
                    f"event {number} ({start}-{end}) of '{self.id}' {problem}. Give each event a "
                    "start before its end, counted in characters of the text from 0."
                )


def _problem(text: str, start: int, end: int) -> str | None:
    if end < start:
        return "is reversed"
    if start < 0 or end > len(text):
        return f"lies outside the text's {len(text)} characters"
    return None if text[start:end].strip() else "is empty"


@dataclass(frozen=True, slots=True)
class GoldRow:
    """Where a relation stands in a corpus that gives each one a row."""

    index: str
    position: int
    """Its place, from 0, among the `count` distinct relations of its text."""
    count: int


@dataclass(frozen=True, slots=True, kw_only=True)
class EventLabels:
    """What a corpus says about a document's `events`, which are in text order."""

    links: frozenset[Pair] = frozenset()
    """Cause and effect. A link whose direction is not known is here both ways."""
    scores: Mapping[Pair, float] = field(default_factory=dict)
    """How likely a teacher finds a link. One that is not here is certain."""
    unknown: frozenset[Pair] = frozenset()
    """Pairs, the earlier first, that the labels say nothing about."""
    chains: tuple[frozenset[int], ...] = ()
    """Mentions of one event."""
    sentences: tuple[tuple[int, int], ...] | None = None
    group: str = ""
    """The topic or article. Splits keep a group together."""
    listing: tuple[int, ...] = ()
    """Each event's number in the corpus's file."""
    swapped: frozenset[Pair] = frozenset()
    """The pairs that the protocol `iccl-code` shows in reverse."""
    within_sentence: bool = False
    """Whether only pairs within a sentence count."""
    marks: Literal["all", "some sentences", "linked", "none"] = "all"
    """What a detector can learn: `events` are all there are, or all in the sentences that have any;
    or only the linked ones are real; or nothing is known about other words."""
    doubtful: frozenset[int] = frozenset()
    """Mentions that may or may not be events."""

    def linked(self, a: int, b: int) -> bool:
        return (a, b) in self.links or (b, a) in self.links


@dataclass(frozen=True, slots=True, kw_only=True)
class AnnotatedDocument(Document):
    """A text with all of its gold relations. No relations means that it is not causal."""

    relations: tuple[Relation, ...] = ()
    rows: tuple[GoldRow, ...] = ()
    """One for each relation, or none if the corpus has no rows."""
    marks_signals: bool = False
    """Whether a missing signal means that there is none, rather than that nobody looked."""
    event_labels: EventLabels | None = None
    unusable: tuple[str, ...] = ()
    """One line for each label in the file that could not become a relation."""
