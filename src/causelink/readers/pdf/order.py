"""The order in which a page is read."""

import re
from itertools import pairwise

from causelink.readers.pdf.lines import Line

_MAX_LINES = 2000  # comparing every pair is quadratic, and a page with more is a map or a chart
_BAND_GAP = 3.5  # in font sizes: white space right across the page, after which columns start anew
_NOTE_START = re.compile(r"(?:\d{1,3}\.?|[*†‡]+) ?[A-Z“\"]")


def split_footnotes(lines: list[Line], body_size: float) -> tuple[list[Line], list[Line]]:
    """The body, and the small print at the foot of its columns where some of that has a mark."""
    if len(lines) > _MAX_LINES:
        return lines, []

    def is_at_foot(line: Line) -> bool:
        larger = [
            other.y for other in lines if other.size > line.size + 0.3 and other.overlaps(line)
        ]
        return bool(larger) and max(larger) < line.y

    small = [line for line in lines if line.size < 0.93 * body_size and is_at_foot(line)]
    sizes = {line.size for line in small if line.opens_note or _NOTE_START.match(line.text)}
    notes = {line for line in small if line.size in sizes}
    return [line for line in lines if line not in notes], [line for line in lines if line in notes]


def reading_order(lines: list[Line]) -> list[Line]:
    """As drawn, which keeps cells and boxes whole, unless the page shows that to be wrong."""
    if len(lines) > _MAX_LINES or not _is_scrambled([line for line in lines if line.is_wordy]):
        return lines
    bands: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: (line.y, line.left)):
        if not bands or line.y - bands[-1][-1].y > _BAND_GAP * line.size:
            bands.append([])
        bands[-1].append(line)
    return [line for band in bands for line in _down_the_columns(band)]


def _is_scrambled(lines: list[Line]) -> bool:
    """Whether drawing goes backwards, or to and fro between columns."""
    if any(
        b.y < a.y + 0.5 * a.size and b.left < (a.left + a.right) / 2 for a, b in pairwise(lines)
    ):
        return True
    returns = sum(
        b.left >= a.right and b.left >= c.right and 0 < c.y - a.y < _BAND_GAP * a.size
        for a, b, c in zip(lines, lines[1:], lines[2:], strict=False)
    )
    return returns > len(lines) / 10  # a few are the wordy cells of a table


def _down_the_columns(lines: list[Line]) -> list[Line]:
    """Of the lines (sorted from the top) with nothing unread above them, take the leftmost."""
    below = {
        line: [other for other in lines[index + 1 :] if other.overlaps(line)]
        for index, line in enumerate(lines)
    }
    unread_above = dict.fromkeys(lines, 0)
    for others in below.values():
        for other in others:
            unread_above[other] += 1
    ready = [line for line in lines if not unread_above[line]]
    ordered = []
    while ready:
        ordered.append(min(ready, key=lambda line: line.left))
        ready.remove(ordered[-1])
        for other in below[ordered[-1]]:
            unread_above[other] -= 1
            if not unread_above[other]:
                ready.append(other)
    return ordered
