"""Tell the line ends that close a heading, an item or a row from those that only wrap."""

import re
from collections.abc import Iterator

from causelink.text.cues import LINK_WORD, OPENER, ends_in_figures

_LINE = re.compile(r"[^\r\n\f]++")
_BLANK_LINE = re.compile(r"(?:\r\n?+|\n)[^\S\r\n]*+[\r\n]")
_NEAR = 3  # lines on each side that show how wide the text is wrapped
_NARROWEST, _WIDEST = 36, 160

_ALONE = re.compile(r"#{1,6}\s.*+|[-=_*~+| ]{3,}+|\|.*\|")
_FURNITURE = re.compile(r"(?:- ?)?\d{1,3}(?: ?-)?|Page \d++(?: of \d++)?|(?i:table of contents)")
_BULLET = re.compile(r"[-*+]\s|[•▪◦●]")
_DASH = re.compile(r"- [^A-Z]")
_NUMBERED = re.compile(r"\(?(?:\d{1,2}|[a-z]|[ivx]{2,4})[.)]\s")
_FINISHED = re.compile(r"""[.!?]["')\]]*\Z""")
_UNFINISHED = re.compile(rf"(?:[,;&(/–—-]|(?<!\S){LINK_WORD})\Z")
_SPACED_FIGURE = re.compile(r"(?:\t|  |\.{4})\s*+[$€£(-]*+ ?\d[\d,.]*+(?<![,.])[%)]*+\Z")
_CAPITAL = re.compile(r"""["'(]?[A-ZÀ-Ý]""")
_NEW_SENTENCE = re.compile(rf"{OPENER},? [a-z]")
_TITLE = re.compile(rf"(?:(?:[^\sa-z]\S*+|{LINK_WORD})(?:\s++|\Z))++")


def line_edges(text: str) -> Iterator[int]:
    """Places between lines that end a sentence, whatever the punctuation says."""
    start = 0
    for end in (*(blank.start() for blank in _BLANK_LINE.finditer(text)), len(text)):
        found = [line for line in _LINE.finditer(text, start, end) if not line[0].isspace()]
        lines = [line[0].strip() for line in found]
        opens = True
        for index in range(len(lines) - 1):
            near = lines[max(index - _NEAR, 0) : index + _NEAR + 1]
            if opens := _ends_here(lines[index], lines[index + 1], near, opens):
                yield found[index].end()
            opens = opens or bool(_FINISHED.search(lines[index][-5:]))
        yield (start := end)


def _ends_here(line: str, following: str, near: list[str], opens: bool) -> bool:
    """`opens` tells whether `line` begins a sentence."""
    if _ALONE.fullmatch(line) or _ALONE.fullmatch(following):
        return True
    tail = line[-80:]
    finished, unfinished = _FINISHED.search(tail[-5:]), _UNFINISHED.search(tail[-6:])
    width = max(_NARROWEST, *map(len, near))
    filled = (len(line) + len(following.split(maxsplit=1)[0])) / width  # had the next word stayed
    full = width <= _WIDEST and filled >= 0.75
    if _BULLET.match(following):
        listed = sum(bool(_BULLET.match(other)) for other in near) > 1
        return listed or not (full and _DASH.match(following) and line[-1].isalnum())
    if _NUMBERED.match(following):
        listed = sum(bool(_NUMBERED.match(other)) for other in near) > 1
        return not full or line[-1] == ":" or (listed and following[0] != "(")
    if _FURNITURE.fullmatch(following):
        return bool(finished) or not (full or unfinished)
    if opens and _FURNITURE.fullmatch(line):
        return True
    if following[0].islower() or unfinished:
        return False
    if _is_row(line):
        return True
    if finished:
        return False  # that is for the punctuation to say: it may be "Dr."
    if not _CAPITAL.match(following):
        return opens and not full and (_is_row(following) or len(line) < width / 2)
    if not full or _NEW_SENTENCE.match(following) or _is_row(following):
        return True
    if line.isupper() and following.isupper():
        return False
    is_title = opens and _TITLE.fullmatch(line)
    goes_on = _TITLE.fullmatch(" ".join(following[:200].split()[:3]))
    return bool(is_title and (filled < 1 or (len(line) > 50 and not goes_on))) or all(
        _is_note(other) for other in near
    )


def _is_row(line: str) -> bool:
    return ends_in_figures(line) or bool(_SPACED_FIGURE.search(line[-40:]))


def _is_note(line: str) -> bool:
    """One of a list of remarks that have a line each and no full stop."""
    return line[0].isupper() and "." not in line
