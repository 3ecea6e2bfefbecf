"""The words around a relation, cut up for the rules of stance and polarity."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

from causelink.result import Relation
from causelink.text.words import Range, plain

Rule = re.Pattern[str]

REACH = 600  # characters read on either side of a link, so that endless sentences stay cheap

_TOKEN = re.compile(r"[^\W_]+(?:(?:[-'&]|(?<=\d)[.,](?=\d))[^\W_]+)*|--|\S")
_MONTH = re.compile(r"(?<=[a-z,] )May\b(?! [A-Z][a-z]+ [A-Z])|\bMay(?=,? \d)")
_CONTRACTIONS = (
    (re.compile(r"\bca(?:nnot| ?n ?' ?t)\b"), "can not"),
    (re.compile(r"\bwo ?n ?' ?t\b"), "will not"),
    (re.compile(r"n ?' ?t\b"), " not"),
    (re.compile(r"\b(it|that|there|this)'s\b"), r"\1 is"),
)


@dataclass(frozen=True, slots=True, kw_only=True)
class Setting:
    """The sentence that states a link. Each part is lower-case tokens joined by spaces.

    The link is the signal or, if there is none, whatever lies between the two spans.
    """

    before: str
    """From the start of the sentence to the link."""
    link: str
    after: str
    """From the link to the end of the sentence."""
    opening: str
    """The start of `before` that lies outside both spans."""
    approach: str
    """The start of `after` that leads up to a span."""
    closing: str
    """The end of `after` that lies outside both spans."""
    effect: str
    cause_first: bool


def setting_of(text: str, sentences: Sequence[Range], relation: Relation) -> Setting:
    left, right = sorted((relation.cause, relation.effect), key=lambda span: span.start)
    signal = relation.signal
    start, end = (signal.start, signal.end) if signal else (left.end, right.start)
    first, last = sentences[sentence_index(sentences, start if signal else end)]
    start = max(start, first)
    first, last = max(first, start - REACH), min(max(last, end), end + REACH)
    following = next((span.start for span in (left, right) if span.start >= end), end)
    return Setting(
        before=tokens(text[first:start]),
        link=tokens(text[start:end]),
        after=tokens(text[end:last]),
        opening=tokens(text[first : min(start, left.start if left.end > first else right.start)]),
        approach=tokens(text[end : min(following, last)]),
        closing=tokens(text[max(end, right.end) : last]),
        effect=tokens(relation.effect.text),
        cause_first=left is relation.cause,
    )


def sentence_index(sentences: Sequence[Range], position: int) -> int:
    return max(0, bisect_right(sentences, position, key=lambda sentence: sentence[0]) - 1)


def tokens(text: str) -> str:
    """Lower-case tokens, with contractions spelt out and the month of May told from the verb."""
    text = _MONTH.sub("month", plain(text)).lower()
    if "'" in text or "cannot" in text:
        for contraction, spelt in _CONTRACTIONS:
            text = contraction.sub(spelt, text)
    return " ".join(_TOKEN.findall(text))


def pattern(source: str) -> Rule:
    """Compile a rule over whole tokens. A line break and its indentation are only layout."""
    source = re.sub(r"\n *", "", source)
    return re.compile(rf"(?<!\S)(?:{source})(?!\S)")
