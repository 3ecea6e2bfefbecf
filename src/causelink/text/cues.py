"""Words and shapes that show where a sentence starts or cannot end."""

import re

# With a capital letter, these start a sentence. They are seldom the second half of a name.
OPENER = (
    "(?:The|This|These|Those|There|That|We|Our|It|Its|They|Their|An|In|On|At|As|For|From|To|By"
    "|With|During|After|Before|Since|Because|Although|While|When|If|Due|Under|Over|Each|Certain"
    "|Some|Many|Most|All|However|See|Refer|Throughout|Through|Within|Following|Based|Given"
    "|According)"
)
# No heading or list item ends in one of these, and a heading leaves them in lower case.
LINK_WORD = "(?:a|an|and|as|at|by|for|from|in|into|of|on|or|per|than|that|the|to|vs\\.?|with)"

_CELL = re.compile(r"[$€£(+-]*+\d[\d,.]*+(?<![,.])[%)]*+|[$€£]?[—–]")
_BARE = re.compile(r"\d++|[—–]")
_SIGNS = re.compile(r"[$€£%¢()|]++")


def ends_in_figures(text: str) -> bool:
    """Whether text ends like a table row: in two amounts, or in three numbers of any kind."""
    words = [word for word in text[-120:].split() if not _SIGNS.fullmatch(word)][-3:]
    cells = [bool(_CELL.fullmatch(word)) for word in words]
    if cells[-2:] != [True, True]:
        return False
    return cells == [True] * 3 or not any(map(_BARE.fullmatch, words[-2:]))
