"""A page's characters to lines of text with their places."""

import ctypes
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import pypdfium2.raw as pdfium

from causelink.readers.typography import LIST_MARK, is_note_mark, tidy

_WIDE_GAP = 0.85  # in font sizes: a gap that may part two columns or two cells
_CELL_GAP = 2.0
_COLUMN_WORDS = 4
_FIGURE = re.compile(r"[$€£(][\W\d]++|[\W\d]*[\d%)]")
# Some typesetters draw an accent as a character of its own, after its letter or before it.
_ACCENTS = dict(zip("´ˆ˜¨¸ˇ˚", "\u0301\u0302\u0303\u0308\u0327\u030c\u030a", strict=True))
_EARLY_ACCENT = re.compile(f"([{''.join(_ACCENTS)}])([AEIOUCNZaeioucnz])")


@dataclass(slots=True, eq=False)
class Line:
    """Places are in points, as the text is read: `left` to `right`, `y` down to the baseline."""

    text: str
    left: float
    right: float
    y: float
    size: float
    bold: bool = False
    angle: int = 0
    opens_note: bool = False

    @property
    def is_wordy(self) -> bool:
        return sum(word[0].isalpha() for word in self.text.split()) >= _COLUMN_WORDS

    def overlaps(self, other: "Line") -> bool:
        """Whether one of the two is over the other, at any distance."""
        return min(self.right, other.right) > max(self.left, other.left)

    def is_level_with(self, other: "Line") -> bool:
        return abs(self.y - other.y) < 0.6 * max(self.size, other.size)


@dataclass(slots=True)
class Page:
    lines: list[Line] = field(default_factory=list)
    top: float = 0
    bottom: float = 0
    turned: list[Line] = field(default_factory=list)
    """Text at another angle than the rest."""
    pictured: float = 0
    """The share of the page that pictures cover."""
    garbled: bool = False
    """Whether its fonts do not say which letters they draw."""


def read_page(page: Any) -> Page:
    """The lines of a pypdfium2 page, in the order in which they are drawn."""
    pieces = list(_pieces(page.get_textpage()))
    text = "".join(piece.text for piece in pieces)
    if sum(not character.isprintable() for character in text) > 0.3 * len(text):
        return Page(garbled=True)
    angles: Counter[int] = Counter()
    for piece in pieces:
        angles[piece.angle] += len(piece.text)
    angle = max(angles, key=angles.__getitem__, default=0)
    left, bottom, right, top = page.get_bbox()
    edges = [_turn(x, y, angle)[1] for x in (left, right) for y in (bottom, top)]
    lines = _join_cells([line for line in map(_merge, _phrases(pieces)) if line.text])
    return Page(
        lines=[line for line in lines if line.angle == angle],
        turned=[line for line in lines if line.angle != angle],
        top=min(edges),
        bottom=max(edges),
        pictured=_picture_area(page) / max((right - left) * (top - bottom), 1),
    )


def _picture_area(page: Any) -> float:
    area = 0.0
    for picture in page.get_objects(filter=[pdfium.FPDF_PAGEOBJ_IMAGE]):
        edges = [ctypes.c_float() for _ in range(4)]
        pdfium.FPDFPageObj_GetBounds(picture, *edges)
        left, bottom, right, top = (edge.value for edge in edges)
        area += (right - left) * (top - bottom)
    return area


def _turn(x: float, y: float, angle: int) -> tuple[float, float]:
    """A place on the page, measured along text at that angle and downwards across it."""
    if not angle:
        return x, -y
    cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    return x * cos + y * sin, x * sin - y * cos


def _pieces(text_page: Any) -> Iterator[Line]:
    """Words, or parts of one on different baselines. A space leads those that follow one."""
    handle, box, matrix = text_page.raw, pdfium.FS_RECTF(), pdfium.FS_MATRIX()
    x, y, font = ctypes.c_double(), ctypes.c_double(), ctypes.create_string_buffer(128)
    piece, space = None, ""
    for index in range(text_page.count_chars()):
        code = pdfium.FPDFText_GetUnicode(handle, index)
        character = (
            "-" if code in (2, 0xAD, 0xFFFE) else chr(min(code, 0x10FFFF))
        )  # at a line's end
        if character.isspace():
            # pdfium adds a line break of its own around raised text, where there is no space.
            space = space if character in "\r\n" else " "
            continue
        pdfium.FPDFText_GetCharOrigin(handle, index, x, y)
        pdfium.FPDFText_GetLooseCharBox(handle, index, box)
        if piece and not space:
            start, baseline = _turn(x.value, y.value, piece.angle)
            near = piece.left - piece.size <= start < piece.right + 0.15 * piece.size
            if near and abs(baseline - piece.y) < 0.1 * piece.size:
                over_last = start < piece.right - 0.2 * piece.size
                piece.text += _ACCENTS.get(character, character) if over_last else character
                piece.right = max(piece.right, _far_edge(box, piece.angle))
                continue
        if piece:
            yield piece
        pdfium.FPDFText_GetMatrix(handle, index, matrix)
        font.value = b""
        pdfium.FPDFText_GetFontInfo(handle, index, font, len(font), None)
        size = abs(pdfium.FPDFText_GetFontSize(handle, index)) * math.hypot(matrix.c, matrix.d)
        size = round(size, 1) if 0.1 < size < 1e4 else 10
        angle = round(math.degrees(math.atan2(matrix.b, matrix.a)) / 5) * 5 % 360
        start, baseline = _turn(x.value, y.value, angle)
        bold = any(name in font.value.lower() for name in (b"bold", b"black", b"cmbx", b"-medi"))
        piece = Line(space + character, start, _far_edge(box, angle), baseline, size, bold, angle)
        space = ""
    if piece:
        yield piece


def _far_edge(box: Any, angle: int) -> float:
    if not angle:
        return float(box.right)
    return max(_turn(x, y, angle)[0] for x in (box.left, box.right) for y in (box.top, box.bottom))


def _follows(before: Line, after: Line) -> bool:
    level = before.angle == after.angle and before.is_level_with(after)
    return level and after.left > max(
        before.left - 0.5 * before.size, before.right - 2 * before.size
    )


def _phrases(pieces: list[Line]) -> Iterator[list[Line]]:
    """Runs of pieces on one line, with no wide gap in them."""
    phrase: list[Line] = []
    for piece in pieces:
        if phrase:
            last = phrase[-1]
            wide = piece.left - last.right > _WIDE_GAP * max(last.size, piece.size)
            if wide or not _follows(last, piece):
                yield phrase
                phrase = []
        phrase.append(piece)
    if phrase:
        yield phrase


def _merge(phrase: list[Line]) -> Line:
    """One line of the pieces, without the marks that point to footnotes."""
    sizes: Counter[float] = Counter()
    for piece in phrase:
        sizes[piece.size] += len(piece.text)
    size = max(sizes, key=lambda size: (sizes[size] > 2, size))  # not that of one large letter
    y = next(piece.y for piece in phrase if piece.size == size)
    text, right, opens_note = "", phrase[0].left, False
    for piece in phrase:
        raised = piece.size < 0.9 * size and piece.y < y - 0.15 * size
        space = " " if piece.left - right > 0.15 * size else ""
        if raised and is_note_mark(piece.text, text + space):
            opens_note = opens_note or not text
        else:
            text += space + piece.text
        right = max(right, piece.right)
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # pairs come apart
    text = unicodedata.normalize("NFC", _EARLY_ACCENT.sub(lambda m: m[2] + _ACCENTS[m[1]], text))
    bold = all(piece.bold for piece in phrase if any(map(str.isalpha, piece.text)))
    bold = bold and any(piece.bold for piece in phrase)
    return Line(tidy(text), phrase[0].left, right, y, size, bold, phrase[0].angle, opens_note)


def _is_drop_capital(letter: Line, line: Line) -> bool:
    large = len(letter.text) == 1 and letter.text.isupper() and letter.size > 2 * line.size
    return (
        large and abs(line.left - letter.right) < line.size and 0 < letter.y - line.y < letter.size
    )


def _join_cells(phrases: list[Line]) -> list[Line]:
    """Join the phrases of a loosely set line or a table row, but never two columns of prose."""
    starts = Counter(round(phrase.left) for phrase in phrases if phrase.is_wordy)

    def in_column(phrase: Line) -> bool:
        edge = round(phrase.left)
        indents = range(edge - min(round(2 * phrase.size), 40), edge + 2)
        return any(starts[left] + starts[left + 1] >= 2 for left in indents)

    lines: list[Line] = []
    for phrase in phrases:
        last = lines[-1] if lines else None
        if last and _is_drop_capital(last, phrase):
            phrase.text = last.text + phrase.text
            lines[-1] = phrase
        elif last is None or not _follows(last, phrase):
            lines.append(phrase)
        elif LIST_MARK.fullmatch(last.text):
            last.text += " " + phrase.text
            last.right, last.size, last.bold = phrase.right, phrase.size, phrase.bold
        elif in_column(last) and in_column(phrase) and not _FIGURE.fullmatch(phrase.text):
            lines.append(phrase)
        else:
            last.text += "\t" if phrase.left - last.right > _CELL_GAP * last.size else " "
            last.text += phrase.text
            last.right, last.bold = phrase.right, last.bold and phrase.bold
    return lines
