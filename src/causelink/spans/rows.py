"""Answers for the FinCausal setting, where a model is told how many relations a text has."""

from collections.abc import Sequence
from typing import NamedTuple

from causelink.result import Relation, Span
from causelink.spans.decode import text_order


class Answer(NamedTuple):
    cause: Span | None = None
    effect: Span | None = None

    @property
    def words(self) -> tuple[str, str]:
        return self.cause.text if self.cause else "", self.effect.text if self.effect else ""


def best_answers(relations: Sequence[Relation], count: int) -> list[Answer]:
    """The best scored relations in the order of the text, then empty answers if they run out."""
    best = sorted(relations, key=lambda relation: -relation.score)[:count]
    answers = [Answer(relation.cause, relation.effect) for relation in sorted(best, key=text_order)]
    return answers + [Answer()] * (count - len(answers))
