"""A stretch of text as words, with amounts, dates and asides each folded into one token."""

import re
from typing import Literal, NamedTuple, cast

from causelink.graph.vocabulary import FILLERS, MOVING, REMARKS, SHARE_OF_SALES
from causelink.text.words import plain

TokenKind = Literal["word", "amount", "period", "aside", "bullet", "mark"]


class Token(NamedTuple):
    kind: TokenKind
    word: str
    """In lower case, without a possessive ending."""
    text: str
    start: int
    end: int


_NUMBER = r"\d++(?:[.,]\d++)*+"
_SCALE = r"(?:\s?(?:[mb]illion|trillion|thousand|bn|mn|[mbk])\b)"
_UNIT = r"""(?:\s?%|[\s-](?:percentage[\s-]points?|per\s?cent|basis[\s-]points?|bps|points?|pts
    |cents?|dollars|euros|pounds)\b)"""
_COUNT = r"(?:one|two|three|four|five|six|seven|eight|nine|ten|twelve)"
_AMOUNT = rf"""(?:(?:US|HK)?[$€£¥]\s?{_NUMBER}{_SCALE}?|{_NUMBER}(?:{_SCALE}{_UNIT}?|{_UNIT})
    |{_COUNT}{_UNIT}|(?:(?:low|mid|high)[\s-])?(?:single|double)[\s-]digits?\b(?:\spercentage)?
    |(?:{_NUMBER}(?:[-–]{_NUMBER})?|{_COUNT})\s(?:second|minute|hour|day|week)s?\b)"""
_MONTH = r"""(?-i:January|February|March|April|May|June|July|August|September|October|November
    |December)"""
_YEAR = r"(?:19|20)\d\d\b"
_DATE = rf"(?:(?:\d\d?\s)?{_MONTH}\b(?:\s\d\d?\b)?(?:,?\s{_YEAR})?(?:\squarter)?|{_YEAR})"
_WHICH = r"""(?:prior|previous|preceding|current|last|next|this|same|comparable|comparative|full
    |fiscal|first|second|third|fourth|recent|future|early|late)"""
_PERIOD = rf"""(?:year[\s-]o(?:ver|n)[\s-]year|a\syear\s(?:ago|earlier)|q[1-4]\b
    |(?:{_WHICH}[\s-]){{1,3}}(?:year|quarter|half|period|month|week)s?\b(?:'s)?
    |(?:the\s)?(?:{_COUNT}\smonths|years?|quarter|period)\sended
    |the\s(?:year|quarter|period)\b(?!-)|(?:{_WHICH}\s)?{_DATE})"""
# Filings lose the space after a heading or a page number: "PacificRevenue rose", "31Revenue rose".
_FUSED = r"(?-i:(?<=[a-z]{4})(?:[A-Z][a-z]{3}|(?:The|Our|We|In|Net)\s))"
_PAGE_NUMBER = r"\d{1,4}(?-i:(?=[A-Z][a-z]{2}))"
_RUN = rf"\w(?:(?-i:[a-z]++)|(?!{_FUSED})[\w\u0300-\u036f])*+"
_TOKEN = re.compile(
    rf"""(?=\S)(?:(?P<bullet>[;•●▪◦]|(?<!\w)\((?:\d\d?|[a-h]|[ivx]{{1,4}})\))
    |(?P<aside>\([^()]{{0,300}}+\)|https?://\S++|{_PAGE_NUMBER})
    |(?P<amount>{_AMOUNT})
    |(?P<period>{_PERIOD})
    |(?P<word>(?P<share>as\sa\spercent(?:age)?\sof\s(?:net\s|total\s)?(?:sales|revenues?)\b)
        |(?:[a-z]\.){{2,}}+|{_NUMBER}(?![\w-])|{_RUN}(?:[-'&/]{_RUN}|\.(?-i:[a-z\d])\w*+)*+(?:'|\+\+|\#|-(?=,?\s))?|&)
    |(?P<mark>[,:.!?–—]|(?<=\s)-(?=\s)))""",
    re.VERBOSE | re.IGNORECASE,
)
_AMOUNTS = re.compile(_AMOUNT, re.VERBOSE | re.IGNORECASE)
_OWNERS = {"company's": "our", "group's": "our", "firm's": "our"}
_FUNCTION_WORDS = FILLERS.union(MOVING, REMARKS)
_BARE_NUMBER = re.compile(_NUMBER)
YEARS = re.compile(rf"\b{_DATE}", re.VERBOSE)


def tokenize(text: str, start: int = 0, end: int | None = None) -> list[Token]:
    tokens: list[Token] = []
    for found in _TOKEN.finditer(plain(text[start:end])):
        kind, original = cast(TokenKind, found.lastgroup), found.group()
        word = SHARE_OF_SALES if found["share"] else original.lower()
        if kind == "word":
            word = "not" if word.endswith("n't") else _OWNERS.get(word, word)
            word = word.removesuffix("'s").rstrip("'")
            # A number after a noun names something, as in "runway 2". Any other one counts.
            if _BARE_NUMBER.fullmatch(word) and not (tokens and is_content(tokens[-1])):
                kind = "amount"
        tokens.append(Token(kind, word, original, start + found.start(), start + found.end()))
    return tokens


def is_content(token: Token) -> bool:
    """Whether it is a word that helps to name a thing."""
    return token.kind == "word" and token.word not in _FUNCTION_WORDS


def amounts(tokens: list[Token]) -> tuple[str, ...]:
    """The sums, percentages and counts that are stated, as written."""
    found = []
    for token, following in zip(tokens, [*tokens[1:], None], strict=False):
        if token.kind == "aside":
            found += _AMOUNTS.findall(token.text)
        elif token.kind == "amount":
            counts = following and is_content(following) and _BARE_NUMBER.fullmatch(token.text)
            found.append(f"{token.text} {following.text}" if counts and following else token.text)
    return tuple(" ".join(amount.split()) for amount in found)
