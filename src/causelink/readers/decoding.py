"""Bytes to text."""

import codecs
import io
import logging
from pathlib import Path

from causelink.errors import InputError

log = logging.getLogger(__name__)

_MARKS = (  # UTF-32 first: its little-endian mark starts with that of UTF-16
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)


def read_text(path: Path) -> str:
    """A file's text, with its line ends as they are."""
    try:
        return decode_bytes(path.read_bytes(), str(path))
    except FileNotFoundError:
        raise InputError(f"{path}: no such file. Check the path.") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Give a file that you may read.") from None


def numbered_lines(text: str) -> list[tuple[int, str]]:
    """The lines that are not blank. Unlike `splitlines`, this breaks at CR and LF only."""
    lines = enumerate(io.StringIO(text, newline=None), 1)
    return [(number, line.rstrip("\n")) for number, line in lines if line.strip()]


def decode_bytes(data: bytes, name: str) -> str:
    """Follow a byte order mark, else read UTF-8, else warn and read Windows-1252."""
    marked = next((encoding for mark, encoding in _MARKS if data.startswith(mark)), None)
    if not marked and (b"\0" in data or data.startswith(b"%PDF-")):
        raise InputError(
            f"{name}: this is binary data, or UTF-16 without a byte order mark. "
            "Save it as UTF-8 text."
        )
    try:
        return data.decode(marked or "utf-8")
    except UnicodeDecodeError as error:
        problem = f"{name}: byte {error.start} is not valid {error.encoding.upper()}"
    if not marked:
        try:
            text = data.decode("cp1252")
        except UnicodeDecodeError:
            pass
        else:
            log.warning("%s, so it was read as Windows-1252. Save it as UTF-8 if not.", problem)
            return text
    raise InputError(f"{problem}. Save the file as UTF-8 text.")
