"""The movement that two dated figures imply: "was $80 million in 2019 and $60 million in 2018"."""

import re

from causelink.text.movement import Direction

_SCALES = {"thousand": 1e3, "million": 1e6, "billion": 1e9}
_FIGURE = re.compile(
    r"(?<![\w.,(])([$€£])?(\d++(?:,\d{3})*+(?:\.\d+)?)(%| percent| (?:thousand|[mb]illion))?"
)
_YEAR = re.compile(r"(?<![\w$€£.,])(?:19|20)\d\d\b")
_COMPARED = re.compile(r"\b(?:compared|versus|against)\b")
_SIGNED = re.compile(r"\(\$?\d|\b(?:loss|benefit|deficit|negative) of\b")


def implied_direction(clause: str) -> Direction | None:
    """None unless the clause has just two amounts, of one sign, and it is plain which is later."""
    amounts = [
        float(digits.replace(",", "")) * _SCALES.get(unit.strip(), 1)
        for currency, digits, unit in _FIGURE.findall(clause)
        if currency or unit
    ]
    years = _YEAR.findall(clause)
    if len(amounts) != 2 or amounts[0] == amounts[1] or _SIGNED.search(clause):
        return None
    if len(set(years)) == len(years) == 2:
        later_first = years[0] > years[1]
    elif _COMPARED.search(clause):
        later_first = True
    else:
        return None
    return "up" if (amounts[0] > amounts[1]) == later_first else "down"
