"""What goes into extraction and training."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from causelink.result import Relation


@dataclass(frozen=True, slots=True, kw_only=True)
class Document:
    """A text, with the identity and metadata that its result will carry."""

    id: str
    text: str
    source: str | None = None
    meta: Mapping[str, Any] = field(default_factory=dict)
    page_starts: tuple[int, ...] = ()
    """Where in `text` each page begins, if the source has pages. The first is 0."""


@dataclass(frozen=True, slots=True)
class GoldRow:
    """Where a relation stands in a corpus that gives each one a row."""

    index: str
    position: int
    """Its place, from 0, among the `count` distinct relations of its text."""
    count: int


@dataclass(frozen=True, slots=True, kw_only=True)
class AnnotatedDocument(Document):
    """A text with all of its gold relations. No relations means that it is not causal."""

    relations: tuple[Relation, ...] = ()
    rows: tuple[GoldRow, ...] = ()
    """One for each relation, or none if the corpus has no rows."""
    marks_signals: bool = False
    """Whether a missing signal means that there is none, rather than that nobody looked."""
    unusable: tuple[str, ...] = ()
    """One line for each label in the file that could not become a relation."""
