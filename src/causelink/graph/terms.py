"""The stems that identify a subject, whatever its wording."""

import re
import unicodedata
from collections.abc import Iterable

from causelink.graph import vocabulary as v

BAR = "|"
"""Stands between terms whose order matters."""

_SPELLINGS = {
    "covid": r"(?:covid(?: 19)?|coronavirus)(?: global)?(?: pandemic| outbreak)?",
    "currency": r"(?:foreign )?(?:currency(?: exchange)?(?: rates?)?|exchange rates?|fx)"
    r"(?: translation)?|foreign exchange(?: rates?)?",
    "us": r"u\.s(?:\.|\b)|united states",
    "research development": "r&d",
    "selling general administrative cost": "sg&a",
    "price": r"(?:net )?(?:market |selling |sales )?(?:prices?|pricing)(?: per \w+)?",
    "volume": r"(?:sales|unit) volumes?",
    "revenue": r"(?:net )?(?:sales|revenues?)",
    "timeout": r"tim(?:e|es|ed|ing) outs?",
    "personnel": r"payroll(?! tax)",
    "capital expenditure": r"capex|capital spending",
}
_REPLACEMENTS = list(_SPELLINGS)
_SPELLING = re.compile(rf"\b(?:{'|'.join(f'({way})' for way in _SPELLINGS.values())})(?!\w)")
_QUANTITIES = v.MEASURES | v.stems("currency mix")
# After a quantity these say nothing more: "debt levels", "changes in prices".
_SAID_OF_QUANTITIES = v.stems("change fluctuation movement impact effect level balance")
_FIRMS = v.words("corporation corp inc ltd plc llc")


def read_terms(words: Iterable[str]) -> list[str]:
    """Empty if the words name nothing."""
    text = unicodedata.normalize("NFKC", " ".join(words)).replace("non-", "non").replace("-", " ")
    text = _SPELLING.sub(lambda found: _REPLACEMENTS[(found.lastindex or 0) - 1], text)
    terms = []
    for word in text.split():
        if word in v.ORDERING:
            terms.append(BAR)
        elif word in v.MOVING and word not in v.PHYSICAL:
            terms += [BAR, v.MOVING[word]]
        elif word not in v.FILLERS and word not in _FIRMS and word != ",":
            terms.append(v.stem(word))
    plain = [term for term in terms if term not in _SAID_OF_QUANTITIES]
    if not _QUANTITIES.isdisjoint(plain):
        terms = plain
    if v.SHARE_OF_SALES in terms and not v.PROFITS.isdisjoint(terms):
        terms = [term for term in terms if term not in v.PROFITS | {v.SHARE_OF_SALES}] + ["margin"]
    return terms if any(term not in (BAR, "up", "down") for term in terms) else []


def key_of(terms: list[str]) -> str:
    """The same for "price of fuel" and "fuel prices"."""
    parts = (sorted(set(part.split())) for part in " ".join(terms).split(BAR))
    return BAR.join(" ".join(part) for part in parts if part)
