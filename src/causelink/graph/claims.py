"""What one relation claims: which items cause, and which work against, which effects."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from causelink.graph import vocabulary as v
from causelink.graph.lists import read_items
from causelink.graph.mentions import Mention
from causelink.graph.tokens import tokenize
from causelink.result import Relation, Span
from causelink.spans.pointers import points_back
from causelink.text.words import Range

_FLAGS = re.IGNORECASE | re.VERBOSE
_EXTENT = r"(?:\w+ly|in\s+(?:large\s+)?part|more\s+than|somewhat|almost|only|also|then)"
# Filings lose the space before "Partially", so the match need not start a word.
_OFFSET = re.compile(
    rf"""(?<!\bto\s)(?:(?:partial|part)ly\s+|\b)
    (?:(?:offset|mitigated|tempered|countered|outweighed)\s+(?:{_EXTENT}\s+)?by\b
    |despite\b|in\s+spite\s+of\b|(?P<active>offset(?:s|ting)?)\b(?=\s+\S))""",
    _FLAGS,
)
# What leads up to "offset by": ", which were partially".
_LEAD_IN = re.compile(
    rf"""(?:[\s,;]|\b(?:which|that|and|but|this|these|was|were|is|are|has|have|had|been|being|not
    |to\s+be|would|{_EXTENT}))*+$""",
    _FLAGS,
)
_OFFSET_SENTENCE = re.compile(
    rf"""\s*(?:this|that|these|those|the\s+(?:increase|decrease|decline|growth|rise|fall)s?)\b
    (?:\s+\w+){{0,2}}?\s+(?:was|were|is|are)\s+(?:{_EXTENT}\s+)*offset\s+(?:{_EXTENT}\s+)?by\b""",
    _FLAGS,
)
# A whole sentence that is given as a cause, but holds its own link.
_EXPLAINS = re.compile(
    rf"""\s(?:(?:was|were|is|are)\s+(?:{_EXTENT}\s+)*
    (?:due\s+to|driven\s+by|caused\s+by|attributable\s+to|(?:a|the)\s+result\s+of|related\s+to)
    |(?:{_EXTENT}\s+)*(?:result(?:ed|s)\s+from|reflect(?:s|ed)|relate[sd]\s+to(?<!related\sto)))\b""",
    _FLAGS,
)
_CONCESSION = re.compile(r"\b(?:despite|in\s+spite\s+of)\s+$", _FLAGS)
_MAIN_REASON = re.compile(
    rf",\s+(?:{_EXTENT}\s+)?(?:due\s+to|owing\s+to|driven\s+by|(?:because|as\s+a\s+result)\s+of)\b",
    _FLAGS,
)
_NOT_BEFORE = re.compile(r"(?:\bnot|n['’]t)\s+(?:\w+\s+)?$")
_WORD_BEFORE = re.compile(r"(\w+)\s+$")


@dataclass(frozen=True, slots=True)
class Claim:
    cause: Mention
    effect: Mention
    counteracting: bool = False


def read_claims(text: str, relation: Relation, following: list[Range]) -> Iterator[Claim]:
    """`following` is the rest of the relation's sentence and the next one, if they are its own."""
    cause, effect = _range(relation.cause_referent or relation.cause), _effect(text, relation)
    cause, effect = _inner_link(text, relation, cause, effect)
    conceded, cause = _after_concession(text, cause)
    cause, against = _parted(text, cause)
    against += conceded
    effect, against_effect = _parted(text, effect)
    if against_effect and relation.effect.end <= relation.cause.start and _is_aside(text, effect):
        effect, against_effect = against_effect[-1], []
    causes = _items(text, cause) or ([] if against else [Mention.unread(relation.cause)])
    effects = _items(text, effect, _verb(text, relation)) or [Mention.unread(relation.effect)]
    against += against_effect + _trailing(text, following)
    counteracts = not conceded and _is_offsetting(text, relation)
    factors = [item for stretch in against for item in _items(text, stretch)]
    for target in effects:
        yield from (Claim(item, target, counteracts) for item in causes)
        yield from (Claim(item, target, True) for item in factors)


def _range(span: Span) -> Range:
    return span.start, span.end


def _effect(text: str, relation: Relation) -> Range:
    """The effect's words. A whole sentence such as "This led to delays" starts after its signal."""
    start, end = _range(relation.effect_referent or relation.effect)
    signal = relation.signal
    if signal and start <= signal.start and signal.end < end and not relation.effect_referent:
        before = text[start : signal.start]
        if not before.strip() or points_back(before):
            return signal.end, end
    return start, end


def _inner_link(text: str, relation: Relation, cause: Range, effect: Range) -> tuple[Range, Range]:
    """From a cause such as "The rise was due to fog", take the fog."""
    signal = relation.signal
    if signal and signal.start == cause[0] and signal.end < cause[1]:
        return (signal.end, cause[1]), effect
    is_apart = signal and not cause[0] <= signal.start < cause[1]
    if signal and is_apart and min(cause[0], effect[0]) <= signal.start < max(cause[1], effect[1]):
        return cause, effect
    if relation.cause_referent or not (link := _EXPLAINS.search(text, *cause)):
        return cause, effect
    opening = cause[0], link.start()
    named, given = _items(text, opening), _items(text, effect)
    agrees = any(
        not a.key or (a.terms & b.terms and {a.direction, b.direction} != {"up", "down"})
        for a in named
        for b in given
    )
    return (link.end(), cause[1]), effect if agrees else opening


def _after_concession(text: str, cause: Range) -> tuple[list[Range], Range]:
    """In "... despite [X, due to Y]", X is conceded and Y is the cause."""
    start, end = cause
    reason = _MAIN_REASON.search(text, start, end)
    if reason and _CONCESSION.search(text, max(0, start - 20), start):
        return [(start, reason.start())], (reason.end(), end)
    return [], cause


def _parted(text: str, stretch: Range) -> tuple[Range, list[Range]]:
    """The part before any "offset by", and the parts after each."""
    start, end = stretch
    parts = []
    for marker in _OFFSET.finditer(text, start, end):
        if marker["active"] and _is_noun(text, start, marker):
            continue
        parts.append((start, _before_lead_in(text, start, marker.start())))
        is_denied = _NOT_BEFORE.search(text, max(start, marker.start() - 24), marker.start())
        start = end if is_denied else marker.end()
        if is_denied:
            break
    parts.append((start, end))
    return parts[0], parts[1:]


def _is_noun(text: str, start: int, marker: re.Match[str]) -> bool:
    """Whether "offset" names a thing, as in "a wrong offset in the table"."""
    after = tokenize(text, marker.end(), marker.end() + 24)
    before = tokenize(text, max(start, marker.start() - 24), marker.start())
    if not after or after[0].word in v.PREPOSITIONS | v.AUXILIARIES:
        return True
    has_object = after[0].word in v.DETERMINERS or after[0].word in v.MOVING
    has_adverb = any(token.word.endswith("ly") or token.word == "than" for token in before[-1:])
    return not (has_object or has_adverb or after[0].kind == "amount")


def _before_lead_in(text: str, start: int, end: int) -> int:
    lead_in = _LEAD_IN.search(text, max(start, end - 60), end)
    return lead_in.start() if lead_in else end


def _is_aside(text: str, effect: Range) -> bool:
    """In "X rose, offset by lower Y due to Z" the link is about Y. "Despite" differs."""
    marker = _OFFSET.search(text, effect[1])
    return marker is not None and marker.group().lower().endswith("by")


def _trailing(text: str, following: list[Range]) -> list[Range]:
    """What offsets the effect in the rest of the sentence, and in "This was offset by ..."."""
    found = _parted(text, following[0])[1] if following else []
    for start, end in following[1:]:
        if opening := _OFFSET_SENTENCE.match(text, start, end):
            first, rest = _parted(text, (opening.end(), end))
            found += [first, *rest]
    return found


def _is_offsetting(text: str, relation: Relation) -> bool:
    """Whether the cause itself comes after "offset by", or is said to offset the effect."""
    if relation.signal and "offset" in relation.signal.text.lower():
        return True
    if relation.effect.end > relation.cause.start:
        return False
    between = _OFFSET.finditer(text, relation.effect.end, relation.cause.start)
    return any(
        marker.group().lower().endswith("by")
        or not text[marker.end() : relation.cause.start].strip()
        for marker in between
    )


def _verb(text: str, relation: Relation) -> str | None:
    """The verb that acts on the effect from outside its span: "lowered [our costs]"."""
    if relation.polarity == "prevents":
        return None
    start, signal = relation.effect.start, relation.signal
    before = _WORD_BEFORE.search(text, max(0, start - 20), start)
    outside = [before[1].lower()] if before else []
    if signal and signal.end <= start:
        outside += signal.text.lower().split()
        if result := v.RESULTS.get(v.stem(signal.text.lower())):
            return result
    return next((word for word in outside if word in v.MOVING), None)


def _items(text: str, stretch: Range, verb: str | None = None) -> list[Mention]:
    return read_items(tokenize(text, *stretch), verb)
