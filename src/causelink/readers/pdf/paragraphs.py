"""Pages of lines to running text."""

import re
from collections import Counter
from itertools import accumulate, pairwise

from causelink.readers.pdf.hyphens import Joiner
from causelink.readers.pdf.lines import Line, Page
from causelink.readers.pdf.order import reading_order, split_footnotes
from causelink.readers.typography import BULLETS, LIST_MARK

_BREAK = "\n\n"
_NEIGHBOURS = 6
_CLOSED = re.compile(r"""(?:[.!?:;]|; and|; or)["”’')\]]*\Z""")
_OPEN = re.compile(
    r"(?:[,&]|\w[-‐–]|\b(?:a|an|and|as|at|by|for|from|in|of|on|or|that|the|to|with))\Z"
)
_SENTENCE_END = re.compile(r"(?<=[a-z]{3}[.!?]) (?=[A-Z])")
_LEADER = re.compile(r"(?: ?\.){5,}+ ?")
_FIGURES = re.compile(r"\t[^a-z]*\Z")


def running_text(pages: list[Page], body_size: float) -> tuple[str, tuple[int, ...]]:
    """The text, with a blank line after each paragraph, and where each page starts in it."""
    bodies, asides = [], []
    for page in pages:
        body, notes = split_footnotes(page.lines, body_size)
        bodies.append(reading_order(body))
        asides.append(reading_order(notes) + page.turned)
    lines = [line for body in bodies for line in body]
    joiner = Joiner([line.text for part in (*bodies, *asides) for line in part])
    written = iter(_with_endings(lines, joiner))
    texts = [
        _with_aside("".join(next(written) for _ in body), "".join(_with_endings(aside, joiner)))
        for body, aside in zip(bodies, asides, strict=True)
    ]
    text = "".join(texts).rstrip()
    starts = accumulate(map(len, texts[:-1]), initial=0)
    return text, tuple(min(start, len(text)) for start in starts)


def _with_aside(body: str, aside: str) -> str:
    """Footnotes stay on their page, ahead of a paragraph or sentence that runs on to the next."""
    if not aside:
        return body
    if _BREAK in body:
        done, _, running = body.rpartition(_BREAK)
    else:
        *sentences, running = _SENTENCE_END.split(body)
        done = " ".join(sentences)
    return (done + _BREAK if done else "") + aside + running


def _with_endings(lines: list[Line], joiner: Joiner) -> list[str]:
    """Each line's text, ending in whatever comes between it and the next."""
    steps = Counter(
        round((b.y - a.y) / a.size, 1)
        for a, b in pairwise(lines)
        if a.overlaps(b) and b.y > a.y and b.text[0].islower() and not _CLOSED.search(a.text[-9:])
    )
    spacing = max(steps, key=steps.__getitem__, default=1.3)
    written = []
    for index, line in enumerate(lines):
        following = lines[index + 1] if index + 1 < len(lines) else None
        near = lines[max(index - _NEIGHBOURS, 0) : index + _NEIGHBOURS]
        text = _LEADER.sub(" ", line.text).replace("\t", " ").strip() or line.text
        if following and _runs_on(line, following, near, spacing):
            written.append(joiner.ready(text, following.text))
        else:
            written.append(text + _BREAK)
    return written


def _runs_on(line: Line, following: Line, near: list[Line], spacing: float) -> bool:
    """Whether two lines are of one paragraph. `spacing` is the usual step, in font sizes."""
    closed, unfinished = (bool(end.search(line.text[-9:])) for end in (_CLOSED, _OPEN))
    lower = following.text[0].islower() and not LIST_MARK.fullmatch(following.text.split()[0])
    step = (following.y - line.y) / line.size
    under = step > 0 and line.overlaps(following)
    resized = abs(line.size - following.size) > 0.08 * line.size
    if following.text[0] in BULLETS or following.opens_note or _is_row(line):
        return False
    if (lower or unfinished) and not closed:
        apart = under and step > max(2.6, 1.5 * spacing)
        heading = line.size > 1.15 * following.size or (
            line.bold and not line.is_wordy and not following.bold
        )
        return (lower and unfinished) or not (apart or heading or _is_row(following))
    if resized or line.bold != following.bold or _is_row(following):
        return False
    if under and step > spacing + 0.3:
        return False
    column = [other for other in near if other.overlaps(line) and _is_beside(other, line)] or [line]
    width = max(other.right for other in column) - min(other.left for other in column)
    room = max(other.right for other in column) - line.right
    first_word = following.text.split()[0]
    needed = (following.right - following.left) * (len(first_word) + 1) / len(following.text)
    if LIST_MARK.fullmatch(first_word) and (closed or room > needed or _is_item(line)):
        return False
    if closed:
        return lower or not (room > needed + 0.1 * width or _is_indented(following, near))
    return room < needed + 0.25 * width


def _is_row(line: Line) -> bool:
    return line.text.count("\t") > 1 or bool(
        _FIGURES.search(line.text) or _LEADER.search(line.text)
    )


def _is_item(line: Line) -> bool:
    return bool(LIST_MARK.fullmatch(line.text.split()[0]))


def _is_beside(other: Line, line: Line) -> bool:
    """Whether `other` is near enough in place and type to show how wide the column is."""
    return abs(other.y - line.y) < 16 * line.size and other.size < 1.1 * line.size


def _is_indented(line: Line, near: list[Line]) -> bool:
    """Whether the line starts further in than the one under it or the one above."""
    index = near.index(line)
    return any(
        other.overlaps(line)
        and abs(other.y - line.y) < 3 * line.size
        and line.left - other.left > 0.6 * line.size
        and not _is_item(other)
        for other in (*near[index + 1 : index + 2], near[index - 1])
    )
