"""Convert labels made by docs/labelling.md to FinCausal's conventions."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from causelink.document import AnnotatedDocument
from causelink.result import Span
from causelink.text.sentences import sentence_ranges

_POINTS_BACK = re.compile(r"(The|This|These) \D*")


def with_fincausal_extent(documents: Iterable[AnnotatedDocument]) -> Iterator[AnnotatedDocument]:
    """A span that ends a sentence takes its full stop.

    FinCausal labels "Sales rose 5%. The increase was due to..." as two whole sentences, which
    cannot be derived from the narrower label. Documents with such an effect are left out.
    """
    for document in documents:
        later_starts = {start for start, _ in sentence_ranges(document.text)[1:]}
        if not any(
            r.effect.start in later_starts and _POINTS_BACK.fullmatch(r.effect.text)
            for r in document.relations
        ):
            text = document.text
            relations = tuple(
                replace(r, cause=_with_stop(text, r.cause), effect=_with_stop(text, r.effect))
                for r in document.relations
            )
            yield replace(document, relations=relations)


def _with_stop(text: str, span: Span) -> Span:
    return Span.of(text, span.start, span.end + 1) if text.startswith(".", span.end) else span
