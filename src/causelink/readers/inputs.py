"""Files, folders and standard input to documents."""

import logging
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from causelink.document import Document
from causelink.errors import InputError
from causelink.readers.decoding import decode_bytes, read_text
from causelink.readers.jsonl import json_rows
from causelink.readers.rows import Columns, row_document

log = logging.getLogger(__name__)

STDIN = "-"

Reader = Callable[[str, str, Columns], Iterator[Document | InputError]]


def _read_plain(text: str, source: str, columns: Columns) -> Iterator[Document]:
    yield Document(id=source, source=source, text=text)


def _read_jsonl(text: str, source: str, columns: Columns) -> Iterator[Document | InputError]:
    results: list[Document | InputError] = []
    for line, row in json_rows(text, source):
        try:
            results.append(
                row if isinstance(row, InputError) else row_document(row, columns, source, line)
            )
        except InputError as error:
            results.append(error)
    if len(results) > 1 and all(isinstance(result, InputError) for result in results):
        yield InputError(f"{results[0]} None of its {len(results)} lines can be read.")
    else:
        yield from results


READERS: dict[str, Reader] = {
    ".txt": _read_plain,
    ".text": _read_plain,
    ".md": _read_plain,
    ".markdown": _read_plain,
    ".jsonl": _read_jsonl,
    ".ndjson": _read_jsonl,
}
# Read as plain text, these would give nonsense. Any other file that is named outright is text.
_NOT_PLAIN = {".csv", ".tsv", ".json", ".html", ".htm", ".xml", ".rtf", ".pdf", ".docx", ".xlsx"}


def expand(inputs: Iterable[str]) -> list[str | InputError]:
    """Replace each folder with the readable files under it, in a stable order."""
    sources: list[str | InputError] = []
    for name in inputs:
        is_folder = name != STDIN and os.path.isdir(name)  # noqa: PTH112 (Path.is_dir can raise)
        sources += _folder_files(name) if is_folder else [name]
    return sources


def read_source(source: str, columns: Columns) -> Iterator[Document | InputError]:
    """The documents of one file. A failure is yielded, so that the caller can go on."""
    suffix = Path(source).suffix.lower()
    reader: Reader
    try:
        if source == STDIN:
            text = decode_bytes(sys.stdin.buffer.read(), "standard input")
            reader = _read_jsonl if text.lstrip().startswith('{"') else _read_plain
        elif suffix in _NOT_PLAIN and Path(source).exists():
            raise InputError(
                f"{source}: {suffix} files cannot be read. Convert it to {', '.join(READERS)}."
            )
        else:
            text, reader = read_text(Path(source)), READERS.get(suffix, _read_plain)
    except InputError as error:
        yield error
    else:
        yield from reader(text, source, columns)


def _folder_files(folder: str) -> list[str | InputError]:
    found: list[str | InputError] = []
    skipped = []

    def unreadable(error: OSError) -> None:
        found.append(InputError(f"{error.filename}: {error.strerror}. Check its permissions."))

    for parent, folders, files in os.walk(folder, onerror=unreadable):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for path in (Path(parent, name) for name in sorted(files) if not name.startswith(".")):
            if path.suffix.lower() in READERS:
                found.append(str(path))
            else:
                skipped.append(path)
    if not found:
        return [
            InputError(f"{folder}: no file in it ends in {', '.join(READERS)}. Check the path.")
        ]
    if skipped:
        log.warning(
            "%s: skipped %d file(s) of a kind that cannot be read, such as %s.",
            *(folder, len(skipped), skipped[0]),
        )
    return found
