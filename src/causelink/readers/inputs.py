"""Files, folders and standard input to documents."""

import logging
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import IO

from causelink.document import Document
from causelink.errors import InputError
from causelink.readers.csv import csv_rows
from causelink.readers.decoding import decode_chunks, decode_lines
from causelink.readers.files import STDIN, head, open_source, whole
from causelink.readers.folders import folder_files, is_folder
from causelink.readers.json import item_rows, json_values
from causelink.readers.jsonl import json_rows
from causelink.readers.language import warn_if_foreign
from causelink.readers.limits import check_characters, check_file_size
from causelink.readers.options import ReadOptions
from causelink.readers.rows import column_key, row_documents

__all__ = ["STDIN", "ReadOptions", "expand", "read_source"]

log = logging.getLogger(__name__)

Items = Iterator[Document | InputError]
Reader = Callable[[IO[bytes], str, ReadOptions], Items]

_OPENS_JSON = re.compile(r'(?:\[\s*+)?\{\s*+"')
_BETWEEN_CELLS = re.compile(r"[,;\t|](?! )")  # in prose, a space follows
_SPANS_LINES = re.compile(r"\s*+(?:\[\s*+\{|\{[ \t]*+[\r\n])")
_OBJECT_A_LINE = re.compile(r"\s*+\{[^\r\n]*\}[ \t]*+[\r\n]\s*+\{")


def expand(inputs: Iterable[str]) -> list[str | InputError]:
    """Replace each folder with the readable files under it, in a stable order."""
    sources: list[str | InputError] = []
    for name in inputs:
        if name == STDIN or not is_folder(name):
            sources.append(name)
        else:
            sources += folder_files(name, lambda file: _suffix(file) in READERS) or [
                InputError(f"{name}: no file in it ends in {', '.join(READERS)}. Check the path.")
            ]
    return sources


def read_source(source: str, options: ReadOptions) -> Items:
    """The documents of one file, lazily. A failure is yielded, so that the caller can go on."""
    return warn_if_foreign(_read(source, options), source)


def _read(source: str, options: ReadOptions) -> Items:
    item = None
    try:
        with open_source(source) as stream:
            for item in _reader(stream, source, options)(stream, source, options):
                if isinstance(item, Document):
                    check_characters(len(item.text), source)
                yield item
    except InputError as error:
        yield error
    else:
        if item is None:
            log.warning("%s: it holds no rows.", source)


def _suffix(name: str) -> str:
    return Path(name.lower().removesuffix(".gz")).suffix


def _reader(stream: IO[bytes], source: str, options: ReadOptions) -> Reader:
    suffix = _suffix(source)
    if suffix in READERS:
        return READERS[suffix]
    if suffix in _CONVERT_TO:
        raise InputError(
            f"{source}: {suffix} files cannot be read. Save it as {_CONVERT_TO[suffix]}."
        )
    return _read_plain if suffix else _reader_by_contents(stream, options)


def _reader_by_contents(stream: IO[bytes], options: ReadOptions) -> Reader:
    """For standard input and other names without an extension. Only ASCII is looked at."""
    start = head(stream, 4096).decode("ascii", "ignore").replace("\0", "").lstrip()
    if start.startswith("%PDF-"):
        return _read_pdf
    if _OPENS_JSON.match(start):
        return _read_json
    cells = _BETWEEN_CELLS.split(start.partition("\n")[0].replace('"', ""))
    is_header = len(cells) > 1 and column_key(options.text_column) in map(column_key, cells)
    return _read_csv if is_header else _read_plain


def _text(stream: IO[bytes], source: str, options: ReadOptions) -> str:
    pieces, length = [], 0
    for piece in decode_chunks(stream, source, options.encoding):
        pieces.append(piece)
        check_characters(length := length + len(piece), source)
    return "".join(pieces)


def _read_plain(stream: IO[bytes], source: str, options: ReadOptions) -> Items:
    yield Document(id=source, source=source, text=_text(stream, source, options))


def _read_markdown(stream: IO[bytes], source: str, options: ReadOptions) -> Items:
    from causelink.readers.markdown import read_markdown

    yield read_markdown(_text(stream, source, options), source)


def _read_html(stream: IO[bytes], source: str, options: ReadOptions) -> Items:
    from causelink.readers.html import read_html

    yield read_html(whole(stream, source), source, options.encoding)


def _read_pdf(stream: IO[bytes], source: str, options: ReadOptions) -> Items:
    from causelink.readers.pdf import read_pdf

    yield read_pdf(whole(stream, source), source)


def _read_docx(stream: IO[bytes], source: str, options: ReadOptions) -> Items:
    from causelink.readers.docx import read_docx

    yield read_docx(whole(stream, source), source)


def _read_xlsx(stream: IO[bytes], source: str, options: ReadOptions) -> Items:
    from causelink.readers.xlsx import xlsx_rows

    return row_documents(xlsx_rows(whole(stream, source), source, options), options, source, "row")


def _read_csv(stream: IO[bytes], source: str, options: ReadOptions) -> Items:
    lines = decode_lines(stream, source, options.encoding)
    return row_documents(csv_rows(lines, source, options), options, source, "line")


def _read_json(stream: IO[bytes], source: str, options: ReadOptions) -> Items:
    """JSON and JSON Lines each turn up under the other's extension, so the contents decide."""
    lines = decode_lines(stream, source, options.encoding)
    top = list(islice(lines, 20))
    start = "".join(top)
    if _suffix(source) == ".json":
        by_line = bool(_OBJECT_A_LINE.match(start))
    else:
        by_line = not _SPANS_LINES.match(start)
    if by_line:
        return row_documents(json_rows(chain(top, lines), source), options, source, "line")
    pieces = []
    for line in chain(top, lines):
        pieces.append(line)
        check_file_size(stream.tell(), source)
    values = json_values("".join(pieces), source)
    return row_documents(item_rows(values, source, options.text_column), options, source, "item")


READERS: dict[str, Reader] = {
    **dict.fromkeys((".txt", ".text"), _read_plain),
    **dict.fromkeys((".md", ".markdown"), _read_markdown),
    **dict.fromkeys((".html", ".htm", ".xhtml"), _read_html),
    ".pdf": _read_pdf,
    ".docx": _read_docx,
    **dict.fromkeys((".csv", ".tsv"), _read_csv),
    **dict.fromkeys((".xlsx", ".xlsm"), _read_xlsx),
    **dict.fromkeys((".json", ".jsonl", ".ndjson"), _read_json),
}
# Read as plain text, these would give nonsense. Any other file that is named outright is text.
_CONVERT_TO = {
    **dict.fromkeys((".doc", ".odt", ".rtf"), ".docx"),
    **dict.fromkeys((".xls", ".xlsb", ".ods", ".parquet"), ".xlsx or .csv"),
    **dict.fromkeys((".ppt", ".pptx"), ".pdf"),
    **dict.fromkeys((".zip", ".tar", ".tgz", ".7z"), "a folder of unpacked files"),
    ".xml": ".txt or .html",
}
