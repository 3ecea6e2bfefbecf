"""Edges in text that has lost its layout, where headings, rows and sentences run together."""

import re
from collections.abc import Iterator

from causelink.text.cues import LINK_WORD, OPENER, ends_in_figures

_RUNNING_HEAD = "Table of Contents|TABLE OF CONTENTS|Index to Financial Statements"
_FURNITURE = re.compile(
    r"(?:(?<!\d)\d{1,3}\s{0,2}|^[ \t]{0,80}|(?<=[.:;])\s?)"
    rf"(?:{_RUNNING_HEAD})(?!\s*+[a-z,.])",
    re.MULTILINE,
)
_UNIT = r"(?:[KMGT]i?(?:b|bps|bit|hz|wh)|[MB]i?ll?io?n|[MB]l?n|Cr|Crores?|Lakhs?|Km|Kg)\b"
# Each of these ends where something new begins.
_EDGES = re.compile(
    "|".join(
        (
            # Bulleted phrases in lower case complete the sentence that leads up to them.
            r"(?=[•▪◦●]\s*+[^\sa-z])|[.;](?=\s*+[•▪◦●])",
            r"(?<=\S\t)(?=[\t\r\n]|[A-Z])(?<![\d.)]\t)|(?<=\S\t)(?=[\r\n])",  # a table's next cell
            r";(?=\s*+\d{1,2}\.\s*+[a-z])",  # "by regulators;12.failure to"
            r"""\b[a-z]{4,}+\.["')]?+(?=\d{1,4}\s?[A-Z]|\(\w\)[A-Z])""",  # "in Ohio.32Costs"
            rf"(?:[a-z]{{2}}|[A-Z]{{3}}|[\d:])(?<!Linked)(?={OPENER},? [A-Za-z\d])",  # "RiskWe use"
            r"[a-z]{2}(?=A [a-z]{3}|Net (?:sales|income|loss|revenues?|cash|interest|earnings) )",
            rf"(?:\d[,.]\d++|(?<![^\W\d])(?<![\d%])\d{{2,}}+|[\d\s)—][)%]|[$ ]—|[a-z]\)|[a-z]:)"
            rf"(?!{_UNIT}|{_RUNNING_HEAD})(?=[A-Z][a-z]++(?![A-Z])|A [a-z])",  # "(3.2)Net sales"
        )
    )
)
_BEFORE_A_LABEL = re.compile(r"(?<=[\d%)—])\s++(?=[A-Z][a-z]|A [a-z])")

_TITLE_WORD = re.compile(rf"\s*+(?:{LINK_WORD}(?!\w)|[^\sa-z](?:(?<![a-z]{{2}})\S|[^\sA-Z])*+)")
_MAX_TITLE_WORDS = 14
_TOPIC = (
    "(?:Background|Capital|Cash|Contents|Debt|Expense|Flow|General|Goodwill|Group|Income"
    "|Introduction|Liquidity|Margin|Outlook|Overview|Profit|Rate|Report|Results|Revenues?|Risk"
    "|Sales|Summary|Tax|Taxes)"
)
_NOUN = re.compile(rf"(?:{_TOPIC}|[a-z]{{4}}s|[a-z](?:tion|ment|ing|ity|[ae]nce|ure|ory))\Z")
_ONE_WORD_HEADING = re.compile(_TOPIC)
_OPENS = re.compile(rf"{OPENER}\b")
_AFTER_A_SPACE = re.compile(rf" (?:{OPENER},? [a-z\d]|(?:The|Our|In|On) [A-Z][a-z]++ [a-z\d])")
_NEXT_WORD = re.compile(r" ([A-Z][\w-]++) [a-z]")
_RESTATED = re.compile(r"\s*+(?=([A-Z][a-z]{3,20}?)(?:\b|(?=[A-Z])))[^.\d]{3,80}?[a-z](?=\1 [a-z])")
_LINE_ITEMS = ("Net", "Total", "Gross", "Operating", "Sales", "Revenues")


def flattened_edges(text: str) -> Iterator[int]:
    """The edges of page furniture, bullets and table rows, and of headings that show by a join."""
    for found in _FURNITURE.finditer(text):
        yield from found.span()
    for found in _EDGES.finditer(text):
        yield found.end()
    for found in _BEFORE_A_LABEL.finditer(text):
        before = text[max(found.start() - 60, 0) : found.start()]
        if ends_in_figures(before.rpartition("\n")[2]):
            yield found.start()


def heading_ends(text: str, start: int, end: int) -> Iterator[int]:
    """Where the headings end that open a sentence: "Fuel Price RiskChanges in prices..."."""
    if restated := _RESTATED.match(text, start, end):  # "Casino revenuesCasino revenues fell"
        yield (start := restated.end())
    words: list[str] = []
    while len(words) < _MAX_TITLE_WORDS and (word := _TITLE_WORD.match(text, start, end)):
        words.append(word[0].strip())
        start = word.end()
        if _is_heading(words, text[start : min(start + 60, end)]):
            yield start
            words = []


def _is_heading(words: list[str], rest: str) -> bool:
    last = words[-1]
    if (
        not (last[0].isupper() and last[-1].isalpha())
        or _OPENS.match(words[0])
        or words[0].endswith("ly,")
    ):
        return False
    known = bool(_NOUN.search(last) if words[1:] else _ONE_WORD_HEADING.fullmatch(last))
    if rest[:1].isupper():
        return known  # else it is a name, such as "PayPal"
    if _AFTER_A_SPACE.match(rest):
        return known or len(words) > 1 or bool(_NOUN.search(last))
    following = _NEXT_WORD.match(rest)
    if not following or _OPENS.match(last):
        return False
    repeated = following[1].lower() in (words[0].lower(), last.lower())
    return repeated or (known and following[1] in _LINE_ITEMS)
