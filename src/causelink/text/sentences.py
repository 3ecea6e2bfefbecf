"""Sentence boundaries."""

import re
from itertools import pairwise

import sentencex

from causelink.text.words import Range, plain, trim

# Blank lines, Markdown headings and list items end a sentence whatever the punctuation says.
_BLOCK_EDGE = re.compile(
    r"\n[ \t\r]*+(?=\n)|^[ \t]*+#{1,6}[ \t].*+|^(?=[ \t]*+(?:[-*+][ \t]|[•▪◦●]))", re.MULTILINE
)
# Ends that sentencex passes over: inside quotation marks, where one stray mark would swallow a
# whole page, and some of those where a filing lost the space ("in 2020.On December 27").
_CERTAIN_END = re.compile(
    r"""\s[a-z]{4,}+[.!?]["')]?+(?=\s++"?[A-Z][a-z ])"""
    r"""|(?:\b[a-z]{3,}+|\d|[)%])\.["')]?+(?=[A-Z][a-z]*+,? [A-Za-z\d])"""
)
# A list number ("2. Restart it") is part of the sentence that it opens.
_ONLY_A_NUMBER = re.compile(r"\s*+\d{1,2}[.)]\s*+")


def sentence_ranges(text: str) -> list[Range]:
    """Ordered ranges that together hold every character other than white space."""
    text = plain(text)
    edges = {0, len(text), *(edge for m in _BLOCK_EDGE.finditer(text) for edge in m.span())}
    edges.update(match.end() for match in _CERTAIN_END.finditer(text))
    cuts = edges.union(*(_cuts(text, *block) for block in pairwise(sorted(edges))))
    trimmed = (trim(text, start, end) for start, end in pairwise(sorted(cuts)))
    return [(start, end) for start, end in trimmed if start < end]


def _cuts(text: str, start: int, end: int) -> list[int]:
    return [
        start + found["end_index"]
        for found in sentencex.get_sentence_boundaries("en", text[start:end])
        if not _ONLY_A_NUMBER.fullmatch(found["text"])
    ]
