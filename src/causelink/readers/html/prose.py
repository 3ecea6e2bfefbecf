"""A tree of HTML to paragraphs: each piece of visible text once, in its own order."""

import re
from collections.abc import Iterator

from lxml import etree

from causelink.readers.html.tree import Element
from causelink.readers.typography import LIST_MARK, PAGE_NUMBER, is_note_mark, tidy

BLOCKS = frozenset(
    """address article aside blockquote body caption center dd details dialog div dl dt fieldset
    figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu nav ol p
    pre section summary table td th tr ul""".split()  # noqa: SIM905
)
_NOT_PROSE = frozenset(
    """annotation audio button canvas datalist del iframe ix:header noembed noframes noscript object
    rp rt script select style svg template textarea title video xml""".split()  # noqa: SIM905
)
_HIDDEN_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_RAISED_STYLE = re.compile(r"vertical-align\s*:\s*super", re.IGNORECASE)
_SPACED_STYLE = re.compile(r"display\s*:\s*(?:inline-)?block", re.IGNORECASE)
_CODE_CLASS = re.compile(r"highlight|lang|code|prettyprint|programlisting", re.IGNORECASE)
_LETTER = re.compile(r"[^\W\d_]")
_PAGE_BREAK_STYLE = re.compile(r"break-(?:before|after)\s*:\s*(?:always|page)", re.IGNORECASE)
_PAGE_BREAK = "\f"


def prose(root: Element) -> str:
    """Paragraphs with a blank line between them."""
    return "\n\n".join(_across_pages(_Paragraphs().read(root)))


def is_unread(element: Element) -> bool:
    """Whether an element is invisible, or is code or a control."""
    if element.tag == "pre":
        classes = (above.get("class", "") for above in _self_and_two_parents(element))
        if element.find("code") is not None or any(map(_CODE_CLASS.search, classes)):
            return True
    if element.tag in ("html", "body"):  # some pages stay hidden until a script has run
        return False
    return (
        element.tag in _NOT_PROSE
        or element.get("hidden") not in (None, "until-found")
        or bool(_HIDDEN_STYLE.search(element.get("style", "")))
    )


def _self_and_two_parents(element: Element) -> Iterator[Element]:
    for _ in range(3):
        if element is not None:
            yield element
            element = element.getparent()


class _Paragraphs:
    def __init__(self) -> None:
        self._done: list[list[str]] = []  # each paragraph in parts, which are cells in a table
        self._pieces: list[str] = []
        self._row_starts: list[int] = []
        self._preformatted = 0

    def read(self, root: Element) -> list[str]:
        walk = etree.iterwalk(root, events=("start", "end"))
        skipped = None
        for event, element in walk:
            if event == "end":
                if element is not skipped:
                    self._leave(element)
                self._add(element.tail)
            elif is_unread(element) or self._is_note_mark(element):
                walk.skip_subtree()
                skipped = element
                if element.tag == "pre":
                    self._end_paragraph()
            else:
                self._enter(element)
                self._add(element.text)
        self._end_paragraph()
        return [" ".join(parts) for parts in self._done]

    def _is_note_mark(self, element: Element) -> bool:
        raised = element.tag == "sup" or _RAISED_STYLE.search(element.get("style", ""))
        if not raised or next(element.iterfind("*/*/*"), None) is not None:
            return False
        return is_note_mark("".join(element.itertext()), "".join(self._pieces[-4:]))

    def _enter(self, element: Element) -> None:
        style = element.get("style", "")
        if element.tag in BLOCKS:
            self._end_paragraph()
        elif _SPACED_STYLE.search(style):
            self._add(" ")
        if _PAGE_BREAK_STYLE.search(style):
            self._end_paragraph()
            self._done.append([_PAGE_BREAK])
        if element.tag == "br":
            self._pieces.append("\n")
        elif element.tag == "tr":
            self._row_starts.append(len(self._done))
        elif element.tag == "pre":
            self._preformatted += 1

    def _leave(self, element: Element) -> None:
        if element.tag in BLOCKS:
            self._end_paragraph()
        elif _SPACED_STYLE.search(element.get("style", "")):
            self._add(" ")
        if element.tag == "tr":
            self._row_starts.pop()
        elif element.tag == "pre":
            self._preformatted -= 1

    def _add(self, text: str | None) -> None:
        if text:
            self._pieces.append(text if self._preformatted else text.replace("\n", " "))

    def _end_paragraph(self) -> None:
        lines = map(tidy, "".join(self._pieces).split("\n"))
        self._pieces.clear()
        for paragraph in re.split(r"\n{2,}", "\n".join(lines).strip()):
            if paragraph and self._continues_row(paragraph):
                self._done[-1].append(paragraph)
            elif paragraph:
                self._done.append([paragraph])

    def _continues_row(self, cell: str) -> bool:
        """Figures stay on the line of their label, and a bullet on that of its item."""
        if not self._row_starts or self._row_starts[-1] == len(self._done):
            return False
        last = self._done[-1]
        after_mark = len(last) == 1 and LIST_MARK.fullmatch(last[0])
        return last != [_PAGE_BREAK] and bool(after_mark or not _LETTER.search(cell))


def _across_pages(paragraphs: list[str]) -> Iterator[str]:
    """Drop a filing's page numbers and "Table of Contents" links, and mend what they cut."""
    kept: list[list[str]] = []
    new_page = False
    for paragraph in paragraphs:
        if paragraph == _PAGE_BREAK:
            if not new_page and kept and PAGE_NUMBER.fullmatch(kept[-1][0]):
                kept.pop()
            new_page = True
        elif not (new_page and paragraph.casefold() == "table of contents"):
            if new_page and kept and paragraph[0].islower() and kept[-1][-1][-1] not in ".!?:;":
                kept[-1].append(paragraph)
            else:
                kept.append([paragraph])
            new_page = False
    return map(" ".join, kept)
