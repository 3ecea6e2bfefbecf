"""Sentence boundaries."""

import re
from itertools import pairwise

import sentencex

from causelink.text.flattened import flattened_edges, heading_ends
from causelink.text.line_ends import line_edges
from causelink.text.words import Range, plain, trim

# Ends that sentencex passes over: inside quotation marks, where one stray mark would swallow a
# whole page, after words that it takes for abbreviations, and some of those where a filing lost
# the space ("in 2020.On December 27").
_CERTAIN_END = re.compile(
    r"""\s(?:[a-z]{4,}+|May|no|ill|art)[.!?]["')]?+(?=\s++"?[A-Z][a-z\s])"""
    r"""|(?:\b[a-z]{3,}+|\d|[)%])\.["')]?+(?=[A-Z][a-z]*+,?\s++[A-Za-z\d])"""
)
# A list number ("2. Restart it") ends no sentence, nor does the one title that sentencex lacks.
_FALSE_END = re.compile(r"(?:^\s*+\d{1,2}[.)]|\bMs\.)\s*+$")
# After such a marker, sentencex would take all that follows for one sentence.
_LIST_MARKER = re.compile(r"\s*+(?:\(\w{1,4}\)|•)\s")
_UNWRAPPED = str.maketrans("\r\n", "  ")


def sentence_ranges(text: str) -> list[Range]:
    """Ordered ranges that together hold every character other than white space."""
    text = plain(text)
    edges = {0, len(text), *line_edges(text), *flattened_edges(text)}
    text = text.translate(_UNWRAPPED)
    edges.update(match.end() for match in _CERTAIN_END.finditer(text))
    cuts = edges.union(*(_cuts(text, *block) for block in pairwise(sorted(edges))))
    cuts.update(*(heading_ends(text, *sentence) for sentence in pairwise(sorted(cuts))))
    trimmed = (trim(text, start, end) for start, end in pairwise(sorted(cuts)))
    return [(start, end) for start, end in trimmed if start < end]


def _cuts(text: str, start: int, end: int) -> list[int]:
    if marker := _LIST_MARKER.match(text, start, end):
        start = marker.end()
    return [
        start + found["end_index"]
        for found in sentencex.get_sentence_boundaries("en", text[start:end])
        if not _FALSE_END.search(found["text"])
    ]
