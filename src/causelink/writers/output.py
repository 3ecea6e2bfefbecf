"""Where results go: standard output, or a path that is replaced only by a finished file."""

import io
import logging
import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import TextIO

from causelink.errors import SetupError
from causelink.result import Result
from causelink.writers.listing import write_listing

log = logging.getLogger(__name__)


@contextmanager
def open_output(path: Path | None) -> Iterator[TextIO]:
    """Standard output, or a file that replaces `path` when the block ends well."""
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
            if path.exists():  # before there is anything in it for others to read
                shutil.copymode(path, partial)
            yield out
        put_in_place(partial, path)
    finally:
        partial.unlink(missing_ok=True)


def write_listings(results: Iterable[Result], path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as out:
        for result in results:
            write_listing(result, out)


def put_in_place(finished: Path, output: Path) -> None:
    """Rename a file or a folder to `output`. A folder that is already there is set aside."""
    target = output.resolve()
    if finished.is_file():
        flush_to_disk(finished)
    if target.exists():
        shutil.copymode(target, finished)
    if not (finished.is_dir() and target.is_dir() and any(target.iterdir())):
        finished.replace(target)
        return
    names = (target.with_name(f"{target.name}.{number}") for number in count(1))
    aside = next(name for name in names if not os.path.lexists(name))
    target.rename(aside)
    try:
        finished.rename(target)
    except BaseException:
        aside.rename(target)
        raise
    log.warning("The earlier %s may hold corrections, so it is kept as %s.", output, aside.name)


def flush_to_disk(path: Path) -> None:
    """Some file systems admit only now that they are full."""
    with path.open("ab") as file:
        os.fsync(file.fileno())


def protect_inputs(output: Path, inputs: Iterable[Path]) -> None:
    """Refuse an output that is one of the inputs, under any name."""
    if output.exists() and any(path.exists() and output.samefile(path) for path in inputs):
        raise SetupError(f"{output} is also an input. Write somewhere else.")
