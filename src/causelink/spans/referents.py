"""What a phrase such as "This" or "The increase" stands for."""

from collections.abc import Sequence

from causelink.result import Span
from causelink.spans.pointers import pointer
from causelink.spans.setting import sentence_index
from causelink.text.movement import NOUNS, direction
from causelink.text.words import Range


def referent(text: str, sentences: Sequence[Range], span: Span) -> Span | None:
    found, index = pointer(span.text), sentence_index(sentences, span.start)
    if not found or not index:
        return None
    before = Span.of(text, *sentences[index - 1])
    return before if not found[1] or direction(before.text) == NOUNS.get(found[1], "") else None
