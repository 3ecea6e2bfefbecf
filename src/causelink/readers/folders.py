"""The files under a folder."""

import logging
import os
from collections.abc import Callable, Iterator
from itertools import filterfalse
from pathlib import Path

from causelink.errors import InputError
from causelink.readers.limits import MAX_NESTING, too_deep

log = logging.getLogger(__name__)

_HIDDEN = (".", "~$")  # the second starts the lock file beside a document that is open in Office


def folder_files(folder: str, readable: Callable[[str], bool]) -> list[str | InputError]:
    """Each folder's files by name, then its folders by name. Warns once of those left out."""
    found: list[str | InputError] = []
    skipped = []
    for item in _walk(Path(folder), set(), 0):
        if isinstance(item, InputError):
            found.append(item)
        elif readable(item.name) and not _is_special(item):
            found.append(str(item))
        else:
            skipped.append(item)
    if found and skipped:
        log.warning(
            "%s: skipped %d file(s) of a kind that cannot be read, such as %s.",
            *(folder, len(skipped), skipped[0]),
        )
    return found


def _walk(folder: Path, seen: set[str], depth: int) -> Iterator[Path | InputError]:
    """Links to folders are followed, but no folder is entered twice."""
    if (real := os.path.realpath(folder)) in seen:
        return
    seen.add(real)
    if depth > MAX_NESTING:
        yield too_deep(str(folder))
        return
    try:
        names = sorted(path.name for path in folder.iterdir())
    except OSError as error:
        yield InputError(f"{folder}: {error.strerror}. Check its permissions.")
        return
    paths = [folder / name for name in names if not name.startswith(_HIDDEN)]
    yield from filterfalse(is_folder, paths)
    for path in filter(is_folder, paths):
        yield from _walk(path, seen, depth + 1)


def is_folder(path: Path | str) -> bool:
    return os.path.isdir(path)  # noqa: PTH112 (Path.is_dir can raise)


def _is_special(path: Path) -> bool:
    """A pipe or a device, which could be waited on for ever."""
    return os.path.exists(path) and not path.is_file()  # noqa: PTH110 (Path.exists can raise)
