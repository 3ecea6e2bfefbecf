"""Markdown without its markup, each line of text on the line where it was written."""

import logging
import re
from collections import defaultdict
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.token import Token

from causelink.document import Document
from causelink.readers.html.prose import prose
from causelink.readers.html.tree import parse
from causelink.readers.limits import MAX_NESTING, too_deep
from causelink.readers.typography import tidy

log = logging.getLogger(__name__)

_FRONT_MATTER = re.compile(
    r"""\A(?:---[ \t]*+\n(?:\#.*+\n)*+(?=[\w"'-]++(?:[ ][\w-]++)?[ ]?:)(?:.*+\n)*?(?:---|\.\.\.)"""
    r"|\+\+\+[ \t]*+\n(?:.*+\n)*?\+\+\+)[ \t]*+$",
    re.MULTILINE,
)
# Common extensions. CommonMark would take a call-out's indented body for code, and a footnote of
# one word for a link.
_CALL_OUT = re.compile(r"^(?:!!!|\?\?\?\+?) .*+((?:\n(?: {4}.*+|\t.*+|[ ]*+$))*+)", re.MULTILINE)
_INDENT = re.compile(r"^(?: {4}|\t)", re.MULTILINE)
_FOOTNOTE = re.compile(r"^\[\^[^\]\s]{1,40}\]:", re.MULTILINE)
_DIRECTIVE = re.compile(r"^:::.*+|^\$\$[ ]*+\n(?:[^$\n].*+\n)*+\$\$[ ]*+$", re.MULTILINE)
_LEFTOVERS = re.compile(r"\[\^[^\]\s]{1,40}\]|^\[(?:[ xX]|![A-Z]++)\](?!\S)|\{#[\w-]++\}$")
_LINE_BREAK_TAG = re.compile(r"<br\b", re.IGNORECASE)


def read_markdown(text: str, source: str) -> Document:
    """Headings, paragraphs, list items and table cells; no code, front matter or images."""
    text = re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff").replace("\0", ""))
    text = _DIRECTIVE.sub(_blank, _FRONT_MATTER.sub(_blank, text))
    text = _FOOTNOTE.sub("-", _CALL_OUT.sub(lambda found: _INDENT.sub("", found[1]), text))
    lines: defaultdict[int, str] = defaultdict(str)
    for first, block in _blocks(text, source):
        written = [(number, line) for number, line in enumerate(block, first) if line]
        # A tab ends a sentence where there is no room for a blank line.
        if written and (before := next((n for n in (first, first - 1) if n in lines), -1)) >= 0:
            lines[before] += "\t"
        for number, line in written:
            lines[number] += line
    if not lines:
        log.warning("%s: it holds no text outside code and front matter.", source)
    text = "\n".join(lines.get(number, "") for number in range(max(lines, default=-1) + 1))
    return Document(id=source, source=source, text=text)


def _blank(found: re.Match[str]) -> str:
    return "\n" * found[0].count("\n")


def _blocks(text: str, source: str) -> Iterator[tuple[int, list[str]]]:
    """Each block of prose: the index of its first line, and its lines."""
    parser = MarkdownIt("commonmark", {"maxNesting": MAX_NESTING + 1}).enable(
        ["table", "strikethrough"]
    )
    for token in parser.parse(text):
        if token.level >= MAX_NESTING:  # the parser has dropped whatever is deeper
            raise too_deep(source)
        first, end = token.map or (0, 0)
        if token.type == "inline":
            yield first, _inline_lines(token)
        elif token.type == "html_block":
            yield first, _html_lines(token.content, end - first, source)
        elif token.type == "fence" and token.content.count("\n") == end - first - 1 > 0:
            log.warning(
                "%s, line %d: this code block is never closed, so the %d line(s) after it were "
                "left out as code. Close it with %s.",
                *(source, first + 1, end - first - 1, token.markup),
            )


def _inline_lines(block: "Token") -> list[str]:
    pieces = []
    for token in block.children or ():
        if token.type in ("softbreak", "hardbreak"):
            pieces.append("\n")
        elif token.type in ("text", "code_inline"):
            pieces.append(token.content.replace("\n", " "))
        elif token.type == "html_inline" and _LINE_BREAK_TAG.match(token.content):
            pieces.append(" ")
    return [tidy(_LEFTOVERS.sub("", line)) for line in "".join(pieces).split("\n")]


def _html_lines(markup: str, room: int, source: str) -> list[str]:
    """The paragraphs of embedded HTML, on no more lines than the markup took."""
    found = [tidy(paragraph) for paragraph in prose(parse(markup, source)).split("\n\n")]
    return "\t\n".join([*found[: room - 1], "\t".join(found[room - 1 :])]).rstrip().split("\n")
