"""Sentence boundaries."""

import re
from itertools import pairwise

import sentencex

from causelink.text.words import Range, plain, trim

# Blank lines, Markdown headings and list items end a sentence whatever the punctuation says.
_BLOCK_EDGE = re.compile(
    r"\n[ \t\r]*+(?=\n)|^[ \t]*+#{1,6}[ \t].*+|^(?=[ \t]*+(?:[-*+][ \t]|[•▪◦●]))", re.MULTILINE
)
# A list number ("2. Restart it") is part of the sentence that it opens.
_ONLY_A_NUMBER = re.compile(r"\s*+\d{1,2}[.)]\s*+")


def sentence_ranges(text: str) -> list[Range]:
    """Ordered ranges that together hold every character other than white space."""
    text = plain(text)
    edges = {0, len(text), *(edge for m in _BLOCK_EDGE.finditer(text) for edge in m.span())}
    cuts = sorted(edges.union(*(_cuts(text, *block) for block in pairwise(sorted(edges)))))
    trimmed = (trim(text, start, end) for start, end in pairwise(cuts))
    return [(start, end) for start, end in trimmed if start < end]


def _cuts(text: str, start: int, end: int) -> list[int]:
    return [
        start + found["end_index"]
        for found in sentencex.get_sentence_boundaries("en", text[start:end])
        if not _ONLY_A_NUMBER.fullmatch(found["text"])
    ]
