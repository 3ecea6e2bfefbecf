"""The statements in a sentence."""

import re
from collections.abc import Callable

from causelink.result import Span
from causelink.text.words import trim

# What may still stand before a sentence: a bullet, a heading that names two years, or a footnote.
_PREFIX = re.compile(
    r"""^(?:[-*+]\s|[•▪◦●]) | \d{4}\ (?i:compared\ (?:to|with)|vs\.?|versus)\ \d{4}\s*(?=[A-Z])
    | [a-z\d)]\ (?=(?:The|Our|We)\ [a-z])""",
    re.VERBOSE,
)
_REASONS = re.compile(
    r"""(?<![\s,])[\s,]++
    (?:(?:(?:which|that|is|are|was|were|and|\w+ly|in\ part|more\ than)[\s,]++){0,4}
       (?:(?<!past\ )due|because|driven|attributable|owing|thanks|reflect(?:s|ed|ing)|offset
         |as\ a\ result|as\ (?:the|we|it)|the\ result
         |result(?:s|ed|ing)\ (?:\w+ly\ )?from|(?:caused|led|helped|impacted)\ by)
      |(?:primarily|mainly|largely|principally)\ (?:from|on|as|relat\w+))\b""",
    re.VERBOSE,
)
_JOINT = re.compile(r";\s+|,?\s(?:while|whereas|but|although)\s+")
_AND = re.compile(r",?\sand\s+")


def bare(text: str, start: int, end: int) -> Span:
    """A sentence without anything that is fused to its start, and without its closing mark."""
    part = text[start:end].rstrip().rstrip(".!?;:,")
    skipped = max((found.end() for found in _PREFIX.finditer(part)), default=0)
    return Span.of(text, *trim(text, start + skipped, start + len(part)))


def statements(text: str, sentence: Span, is_clause: Callable[[str], object]) -> list[Span]:
    """A sentence's clauses, each without the reasons that it gives.

    "and" also joins words, so it divides only what `is_clause` accepts on both of its sides.
    """
    found = []
    for clause in _split(text, sentence, _JOINT, bool):
        reasons = _REASONS.search(clause.text)
        claim = Span.of(text, clause.start, clause.start + reasons.start()) if reasons else clause
        found += _split(text, claim, _AND, is_clause)
    return found


def _split(
    text: str, span: Span, joint: re.Pattern[str], is_clause: Callable[[str], object]
) -> list[Span]:
    parts, start = [], span.start
    for found in joint.finditer(text, span.start, span.end):
        if is_clause(text[start : found.start()]) and is_clause(text[found.end() : span.end]):
            parts.append(Span.of(text, start, found.start()))
            start = found.end()
    return [*parts, Span.of(text, start, span.end)]
