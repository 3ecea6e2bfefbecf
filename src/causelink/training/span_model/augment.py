"""Vary the form of labelled text without changing what it says."""

import random
import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate

from causelink.document import AnnotatedDocument
from causelink.result import Span

# Spaces that pre-tokenised corpora have and people do not type.
_LOOSE_SPACE = re.compile(
    r" (?=[,.;:!?%)\]”]|n['’]t\b|['’] ?(?:s|re|ve|ll|d|m|t)\b)|(?<=[(\[$“]) |(?<= ’) (?=s\b)"
)
_TIGHT_PUNCTUATION = re.compile(r"(?<=[a-z])(?=[,.;:!?)](?:\s|$)|['’]s\b)|(?<=\()")
_BETWEEN_SENTENCES = re.compile(r"(?<=[a-z0-9]\.) (?=[A-Z][a-z])")
_FINAL_STOP = re.compile(r"(?<=\w) ?\.$")


def vary(document: AnnotatedDocument, rng: random.Random) -> AnnotatedDocument:
    """Change spacing and letter case at random."""
    draw = rng.random()
    if draw < 0.75:
        document = substitute(document, _LOOSE_SPACE, "")
    elif draw < 0.85:
        document = substitute(document, _TIGHT_PUNCTUATION, " ")
    if rng.random() < 0.15:
        document = substitute(document, _BETWEEN_SENTENCES, "")
    if rng.random() < 0.15:
        text = rng.choice([str.lower, str.lower, str.upper])(document.text)
        if len(text) == len(document.text):  # a few letters, such as ß, change length
            document = _rewritten(document, text, lambda span: (span.start, span.end))
    return document


def vary_ending(document: AnnotatedDocument, rng: random.Random) -> AnnotatedDocument:
    """Now and then, drop or change the final full stop."""
    if rng.random() < 0.15:
        return substitute(document, _FINAL_STOP, rng.choice(["", "", "", "", "!", ";", ".;"]))
    return document


def substitute(
    document: AnnotatedDocument, pattern: re.Pattern[str], new: str
) -> AnnotatedDocument:
    """Replace every match, and move the labels along with the text."""
    matches = list(pattern.finditer(document.text))
    starts, ends = [m.start() for m in matches], [m.end() for m in matches]
    shifts = [0, *accumulate(len(new) - len(m.group()) for m in matches)]

    def moved(span: Span) -> tuple[int, int]:
        return (
            span.start + shifts[bisect_right(ends, span.start)],
            span.end + shifts[bisect_left(starts, span.end)],
        )

    return _rewritten(document, pattern.sub(new, document.text), moved)


def join_some(
    documents: Sequence[AnnotatedDocument], share: float, rng: random.Random, max_words: int
) -> Iterator[AnnotatedDocument]:
    """Run about `share` of the documents together, in passages of up to `max_words`.

    Most corpora hold single sentences. Joined, they teach that neighbours need not be related.
    """
    passage: AnnotatedDocument | None = None
    room = 0
    for document in documents:
        words = len(document.text.split())
        if rng.random() >= share:
            yield document
        elif passage and words <= room:
            passage, room = _joined(passage, document), room - words
        else:
            if passage:
                yield passage
            passage, room = document, rng.randint(max_words // 3, max_words) - words
    if passage:
        yield passage


def _joined(first: AnnotatedDocument, second: AnnotatedDocument) -> AnnotatedDocument:
    head = first.text + (" " if first.text.endswith((".", "!", "?")) else "\n\n")
    moved = _rewritten(
        second, head + second.text, lambda s: (s.start + len(head), s.end + len(head))
    )
    return replace(
        moved,
        relations=first.relations + moved.relations,
        marks_signals=first.marks_signals and second.marks_signals,
    )


def _rewritten(
    document: AnnotatedDocument, text: str, move: Callable[[Span], tuple[int, int]]
) -> AnnotatedDocument:
    relations = tuple(
        replace(
            relation,
            cause=Span.of(text, *move(relation.cause)),
            effect=Span.of(text, *move(relation.effect)),
            signal=relation.signal and Span.of(text, *move(relation.signal)),
        )
        for relation in document.relations
    )
    return replace(document, text=text, relations=relations)
