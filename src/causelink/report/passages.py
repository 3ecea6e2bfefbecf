"""Cut a document into passages that no relation crosses."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Literal

from causelink.result import Relation, Result, Span
from causelink.text.sentences import sentence_ranges

_PARAGRAPH_BREAK = re.compile(r"\n[ \t\r]*+\n\s*+")
_PASSAGE_LENGTH = 450  # a longer paragraph is cut at the next sentence


@dataclass(frozen=True, slots=True)
class Statement:
    """A relation, or an event link in the shape of one."""

    origin: Literal["relation", "event_link"]
    index: int
    relation: Relation

    @property
    def spans(self) -> dict[str, Span]:
        roles = ("cause", "signal", "effect", "cause_referent", "effect_referent")
        return {role: span for role in roles if (span := getattr(self.relation, role))}

    @property
    def start(self) -> int:
        return min(span.start for span in self.spans.values())

    @property
    def end(self) -> int:
        return max(span.end for span in self.spans.values())


@dataclass(frozen=True, slots=True)
class Passage:
    start: int
    end: int
    statements: list[Statement]


def passages(result: Result) -> list[Passage]:
    """At least one passage. Together they hold all of the text, and each statement once."""
    statements = sorted(_statements(result), key=lambda statement: statement.relation.start)
    cuts = [0, *_cuts(result.text, statements), len(result.text)]
    found = [Passage(start, end, []) for start, end in pairwise(cuts)]
    for statement in statements:
        found[bisect_right(cuts, statement.start, hi=len(found)) - 1].statements.append(statement)
    return found


def _statements(result: Result) -> Iterator[Statement]:
    for index, relation in enumerate(result.relations):
        yield Statement("relation", index, relation)
    for index, link in enumerate(result.event_links):
        cause, effect = result.events[link.cause], result.events[link.effect]
        yield Statement("event_link", index, Relation(cause=cause, effect=effect, score=link.score))


def _cuts(text: str, statements: Iterable[Statement]) -> Iterator[int]:
    extents = sorted((statement.start, statement.end) for statement in statements)
    reach = [0, *accumulate((end for _, end in extents), max)]
    paragraphs = {match.end() for match in _PARAGRAPH_BREAK.finditer(text)}
    sentences = sentence_ranges(text) if len(text) > _PASSAGE_LENGTH else []
    last = len(text) - len(text.lstrip())
    for cut in sorted(paragraphs.union(start for start, _ in sentences)):
        wanted = cut in paragraphs or cut - last >= _PASSAGE_LENGTH
        crossed = reach[bisect_left(extents, (cut, 0))] > cut
        if wanted and not crossed and last < cut < len(text):
            yield (last := cut)
