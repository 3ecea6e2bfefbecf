"""What a question returns."""

from dataclasses import dataclass, field
from typing import Any, Literal

from causelink.graph.parts import Attested, Edge, Kind, Node
from causelink.text.movement import Direction

ANSWERS_SCHEMA = 1

Question = Literal["causes", "effects"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Answer(Attested):
    """A cause or an effect of what was asked about."""

    node: Node
    kind: Kind
    edges: tuple[Edge, ...] = field(repr=False)
    """One for each matching node that `node` is linked to, the closest match first."""
    support: float
    further: tuple["Answer", ...] = ()
    """The next step of the chain."""
    more: int = 0
    """How many answers of the next step the limit left out."""
    stop: Literal["end", "depth", "cycle", "repeat"] | None = None
    """Why there is no next step: none is stated, none was asked for, or it is given elsewhere."""

    @property
    def label(self) -> str:
        return self.node.label

    def to_dict(self) -> dict[str, Any]:
        return {
            **self.node.to_dict(),
            "kind": self.kind,
            "support": self.support,
            **self.summary(),
            "evidence": [
                {"cause_label": edge.cause.label, "effect_label": edge.effect.label}
                | item.to_dict()
                for edge in self.edges
                for item in edge.evidence
            ],
            "further": [answer.to_dict() for answer in self.further],
            "more": self.more,
            "stop": self.stop,
        }


@dataclass(frozen=True, slots=True, kw_only=True)
class Group:
    """The answers of one kind, for one direction of what was asked about."""

    direction: Direction | None
    kind: Kind
    denied: bool
    """Whether these are links that the documents only deny."""
    answers: tuple[Answer, ...]
    more: int
    """How many answers the limit left out."""

    def to_dict(self) -> dict[str, Any]:
        return {
            "direction": self.direction,
            "kind": self.kind,
            "denied": self.denied,
            "answers": [answer.to_dict() for answer in self.answers],
            "more": self.more,
        }


@dataclass(frozen=True, slots=True, kw_only=True)
class Answers:
    """False if nothing was found. `nearest` then holds the nodes that come closest."""

    question: Question
    query: str
    subject: str
    """What the query was taken to be about."""
    depth: int
    matches: tuple[Node, ...]
    groups: tuple[Group, ...]
    nearest: tuple[Node, ...]

    def __bool__(self) -> bool:
        return bool(self.groups)

    def __str__(self) -> str:
        from click import unstyle

        from causelink.graph.listing import listing

        return unstyle(listing(self))

    def to_dict(self) -> dict[str, Any]:
        """The record that `--json` prints."""
        return {
            "schema": ANSWERS_SCHEMA,
            "question": self.question,
            "query": self.query,
            "subject": self.subject,
            "depth": self.depth,
            "matches": [node.to_dict() for node in self.matches],
            "groups": [group.to_dict() for group in self.groups],
            "nearest": [node.to_dict() for node in self.nearest],
        }
