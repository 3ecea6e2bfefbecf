"""Running headers and footers, page numbers and stamps."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from causelink.readers.pdf.lines import Line, Page
from causelink.readers.typography import PAGE_NUMBER

_MARGIN = 0.16  # of the page's height
_OUTER_MARGIN = 0.085
_ROWS = 4
_DRIFT = 3  # points
_SENTENCE = re.compile(r"[a-z\d][.!?]$")
_COUNTS_PAGES = re.compile(r"\bpage \d+ of \d+", re.IGNORECASE)


def drop_furniture(pages: list[Page], body_size: float) -> None:
    """Remove what stands apart in the top or bottom margin and recurs there from page to page."""
    margins = [_margin_lines(page, body_size) for page in pages]
    _spare_repeated_body_text(pages, margins)
    places: defaultdict[tuple[str, int], set[int]] = defaultdict(set)
    for number, margin in enumerate(margins):
        for line, height in margin.items():
            for near in range(height - _DRIFT, height + _DRIFT + 1):
                places[_pattern(line), near].add(number)
    found = [
        {
            line: height
            for line, height in margin.items()
            if len(places[_pattern(line), height]) >= (2 if len(pages) < 8 else 3)
            or PAGE_NUMBER.fullmatch(line.text)
        }
        for margin in margins
    ]
    # A header that names the section changes too often to recur, but it keeps its height.
    heights = Counter(height for lines in found for height in set(lines.values()))
    usual = {height for height, count in heights.items() if count >= max(2, len(pages) / 3)}
    stamps = Counter(key for page in pages for key in set(map(_pattern, page.turned)))
    for page, margin, furniture in zip(pages, margins, found, strict=True):
        page.turned = [line for line in page.turned if stamps[_pattern(line)] < 2]
        page.lines = [
            line
            for line in page.lines
            if line not in furniture and (margin.get(line) not in usual or _is_sentence(line))
        ]


def _spare_repeated_body_text(pages: list[Page], margins: list[dict[Line, int]]) -> None:
    """A line that recurs all over the pages reaches their edges too, by chance."""
    everywhere = Counter(line.text for page in pages for line in page.lines)
    at_edge = Counter((line.text, height) for margin in margins for line, height in margin.items())
    for margin in margins:
        for line, height in list(margin.items()):
            if len(line.text) > 12 and everywhere[line.text] > 3 * at_edge[line.text, height]:
                del margin[line]


def _is_sentence(line: Line) -> bool:
    """Whether a line is a sentence, or the middle or end of one."""
    if _SENTENCE.search(line.text):
        return line.is_wordy or not line.text[0].isupper()
    return line.is_wordy and line.text[0].islower()


def _pattern(line: Line) -> str:
    """What stays the same from page to page."""
    if _is_sentence(line) and not _COUNTS_PAGES.search(line.text):
        return line.text
    return re.sub(r"\d+", "0", "".join(line.text.split()))


def _margin_lines(page: Page, body_size: float) -> dict[Line, int]:
    """The lines that could be furniture, with their height (negative from the foot)."""
    length = page.bottom - page.top
    found = {}
    for edge in (page.top, page.bottom):
        for line in _set_apart(page.lines, edge, _MARGIN * length):
            alone = len(page.lines) == 1
            inner = abs(line.y - edge) > _OUTER_MARGIN * length
            if line.size <= 1.3 * body_size and not (_is_sentence(line) and (inner or alone)):
                found[line] = round(line.y - edge)
    return found


def _set_apart(lines: list[Line], edge: float, reach: float) -> Iterator[Line]:
    """The few rows nearest to an edge, as far as the last wide space after one of them."""
    rows: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: abs(line.y - edge)):
        if rows and rows[-1][0].is_level_with(line):
            rows[-1].append(line)
        else:
            rows.append([line])
    waiting: list[Line] = []
    for row, following in zip(rows[:_ROWS], [*rows[1:], None], strict=False):
        if abs(row[0].y - edge) > reach:
            break
        waiting += row
        if not following or abs(following[0].y - row[0].y) > 1.5 * min(
            row[0].size, following[0].size
        ):
            yield from waiting
            waiting = []
