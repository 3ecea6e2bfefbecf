"""The inputs of a run, none of which may be its output."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TextIO

from causelink.errors import InputError, SetupError
from causelink.readers.inputs import STDIN, expand
from causelink.runs.job import regular_file


def list_sources(inputs: Sequence[str], output: Path | None) -> list[str | InputError]:
    """Expand folders, and refuse if writing the results would change an input."""
    written = _status(output or sys.stdout)
    sources = expand(inputs)
    if written is None:
        return sources
    others = []
    for source in sources:
        path = regular_file(source)
        if path and output and output.resolve() in path.resolve().parents:
            raise SetupError(f"{output} holds the input {source}. Write the results elsewhere.")
        read = _status(sys.stdin if source == STDIN and output else path)
        if read is None or not os.path.samestat(read, written):
            others.append(source)
        elif source in inputs:
            raise SetupError(f"{output or source} is also an input. Write the results elsewhere.")
        elif output or written.st_size:  # else the shell has just made it, for `> FILE`
            raise SetupError(
                f"{output or source} is also an input, as it lies in an input folder. "
                "Write the results elsewhere, or delete it if an earlier run wrote it."
            )
    return others


def _status(file: Path | TextIO | None) -> os.stat_result | None:
    try:
        return file.stat() if isinstance(file, Path) else os.fstat(file.fileno()) if file else None
    except OSError:
        return None
