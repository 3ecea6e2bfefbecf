"""Join two lines, and tell a typesetter's hyphen from a word's own."""

import re
from collections.abc import Sequence
from itertools import pairwise

_WORD = re.compile(r"[^\W\d_]++(?:-[^\W\d_]++)*+")
_BROKEN = re.compile(r"([^\W_]{1,40})[-‐]\Z")
_REST = re.compile(r"[^\W_]++(-?)")
_ENDING = re.compile(
    r"(?:ings?|ed|ers?|ly|[ts]ions?|ments?|ness|less|ful|ship|i?ty|ties|able|ible|ances?|ences?"
    r"|ages?|ous|t?ive|cal|ways?|wards?|selves|self|out)"
)
_OPENS_COMPOUND = frozenset(
    """all cross ex first full half high higher ill large long longer low lower near non one
    quasi real second self short small third three two well year twenty thirty forty fifty sixty
    seventy eighty ninety""".split()  # noqa: SIM905
)
_CLOSES_COMPOUND = frozenset(
    """based bound driven free friendly induced known level making off owned party prone quality
    related risk scale specific term up""".split()  # noqa: SIM905
)
_OPENS_WORD = frozenset(
    """any are back bar can car con counter down every fore for her his how inter man mar not off
    our out over per pre pro some sub super the there under where with work""".split()  # noqa: SIM905
)
_OPEN_ADDRESS = re.compile(r"(?:://|www\.)\S*[/._=-]\Z|(?:://|\w@)\Z")


class Joiner:
    """Judges each hyphen at a line's end by how the rest of the document spells its words."""

    def __init__(self, lines: Sequence[str]) -> None:
        self._words: set[str] = set()
        for before, line in pairwise(["", *lines]):
            words = _WORD.findall(line.lower())
            for word in words[before.endswith("-") : len(words) - line.endswith("-")]:
                parts = word.split("-")
                self._words.update(parts, map("-".join, pairwise(parts)))
        known = [self._is_own(*halves) for pair in pairwise(lines) if (halves := _halves(*pair))]
        # Word processors break lines only at hyphens that are already there.
        self._breaks_words = known.count(True) < 3 + 3 * known.count(False)

    def ready(self, line: str, following: str) -> str:
        """The line as it must end for `following` to be added to it."""
        if halves := _halves(line, following):
            own = self._is_own(*halves)
            if halves[1] in ("and", "or") and own is not False:  # "short- and long-term"
                return line + " "
            return line[:-1] if own is False or (own is None and self._breaks_words) else line
        tight = line[-1] in "-–—/" and line[-2:-1].strip()
        address = _OPEN_ADDRESS.search(line[-200:]) and not (
            line[-1] == "." and following[0].isupper()
        )
        return line if tight or address else line + " "

    def _is_own(self, first: str, second: str, in_chain: bool) -> bool | None:
        """Whether the hyphen belongs to the word, or None if nothing shows."""
        head, tail = first.lower(), second.lower()
        if not (head + tail).isalpha() or f"{head}-{tail}" in self._words:
            return True
        if head + tail in self._words or _ENDING.fullmatch(tail):
            return False
        if second[0].isupper() != first.isupper() or len(head) == 1:
            return True
        if head in _OPENS_COMPOUND or tail in _CLOSES_COMPOUND:
            return True
        whole = len(head) > 2 and head not in _OPENS_WORD and head in self._words
        if (whole and tail in self._words) or (in_chain and (whole or len(tail) < 4)):
            return True
        return None


def _halves(line: str, following: str) -> tuple[str, str, bool] | None:
    """The parts around a hyphen that ends `line`, and whether they have further hyphens."""
    first, second = _BROKEN.search(line[-42:]), _REST.match(following)
    if not first or not second:
        return None
    chained = bool(second[1]) or line[: -len(first[0])].endswith("-")
    return first[1], second[0].rstrip("-"), chained
