"""Choose the writer for an output, and open it."""

import io
import os
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from causelink.errors import SetupError
from causelink.result import Result
from causelink.writers.jsonl import write_jsonl
from causelink.writers.listing import write_listing

Writer = Callable[[Result, TextIO], None]

WRITERS: dict[str, Writer] = {".jsonl": write_jsonl, ".ndjson": write_jsonl, ".txt": write_listing}


def writer_for(path: Path | None) -> Writer:
    if path is None:
        return write_listing if sys.stdout.isatty() else write_jsonl
    if path.suffix.lower() not in WRITERS:
        raise SetupError(
            f"{path}: the extension picks the output format, and '{path.suffix}' is not one. "
            f"Use {', '.join(WRITERS)}."
        )
    if path.is_dir() or not path.parent.is_dir():
        raise SetupError(f"{path}: cannot be written. Name a file in a folder that exists.")
    return WRITERS[path.suffix.lower()]


@contextmanager
def open_output(path: Path | None, *, keep: Callable[[], bool]) -> Iterator[TextIO]:
    """Standard output, or a file that replaces `path` when the block ends well and `keep()`."""
    if path is None:
        if isinstance(sys.stdout, io.TextIOWrapper):
            encoding = sys.stdout.encoding if sys.stdout.isatty() else "utf-8"
            sys.stdout.reconfigure(encoding=encoding, errors="replace", line_buffering=True)
        yield sys.stdout
        return
    path = path.resolve()
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        with partial.open("w", encoding="utf-8", newline="\n") as out:
            if path.exists():
                shutil.copymode(path, partial)
            yield out
        if keep():
            partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
