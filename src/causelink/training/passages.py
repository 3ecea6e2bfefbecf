"""Cut a long labelled document into passages."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from causelink.document import AnnotatedDocument
from causelink.result import Relation, Span
from causelink.text.sentences import sentence_ranges

PASSAGE_CHARACTERS = 400


def cut_up(document: AnnotatedDocument) -> Iterator[AnnotatedDocument]:
    """Cuts fall between sentences and never inside a relation, so no label is lost."""
    cuts = [0]
    for start, _ in sentence_ranges(document.text):
        if start - cuts[-1] >= PASSAGE_CHARACTERS and not any(
            relation.start < start < relation.end for relation in document.relations
        ):
            cuts.append(start)
    for start, end in pairwise([*cuts, len(document.text)]):
        yield replace(
            document,
            id=f"{document.id}@{start}",
            text=document.text[start:end],
            relations=tuple(
                _moved(r, -start) for r in document.relations if start <= r.start < end
            ),
            rows=(),
            unusable=() if start else document.unusable,
        )


def _moved(relation: Relation, by: int) -> Relation:
    def moved(span: Span) -> Span:
        return Span(span.start + by, span.end + by, span.text)

    return replace(
        relation,
        cause=moved(relation.cause),
        effect=moved(relation.effect),
        signal=relation.signal and moved(relation.signal),
    )
