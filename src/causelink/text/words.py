"""Word boundaries: the only places where a span may start or end."""

import re

Range = tuple[int, int]

# Combining marks and invisible joiners belong to the character before them.
_ATTACHED = r"\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff\u20d0-\u20ff\ufe00-\ufe0f\u200c\u200d\u00ad"
_RUN = rf"[^\W_](?:[^\W_]|[{_ATTACHED}])*+"
_WORD = re.compile(rf"{_RUN}(?:(?:[-‐‑'’_]|(?<=\d)[.,](?=\d)){_RUN})*+|\S[{_ATTACHED}]*+")

_PLAIN = {
    **str.maketrans("‘’“”‐‑\u00a0", "''\"\"-- "),
    **dict.fromkeys(range(0xD800, 0xE000), 0xFFFD),  # lone surrogates cannot be passed to Rust
}


def word_ranges(text: str) -> list[Range]:
    """Words and single punctuation marks. "sell-off", "didn't" and "4,200.5" are one word each."""
    return [match.span() for match in _WORD.finditer(text)]


def plain(text: str) -> str:
    """Replace typographic variants one character for one, so that offsets stay valid."""
    return text.translate(_PLAIN)


def trim(text: str, start: int, end: int) -> Range:
    """Shrink a range until it neither starts nor ends with white space."""
    part = text[start:end]
    start += len(part) - len(part.lstrip())
    return start, start + len(part.strip())
