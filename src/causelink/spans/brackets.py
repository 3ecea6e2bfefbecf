"""Keep a span's brackets and quotation marks in pairs."""

from causelink.result import Span

_PAIRS = (("(", ")"), ("[", "]"), ("“", "”"))


def paired(text: str, span: Span, lowest: int, highest: int) -> Span:
    """The span, with the mark next to it if that completes a pair. It stays within the bounds."""
    before = text[max(lowest, span.start - 1) : span.start]
    after = text[span.end : min(highest, span.end + 1)]
    for opening, closing in _PAIRS:
        unclosed = span.text.count(opening) - span.text.count(closing)
        if unclosed > 0 and after == closing:
            return Span.of(text, span.start, span.end + 1)
        if unclosed < 0 and before == opening:
            return Span.of(text, span.start - 1, span.end)
    if span.text.count('"') % 2:
        return Span.of(text, span.start - (before == '"'), span.end + (after == '"' != before))
    return span
