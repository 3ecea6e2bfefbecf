"""Bytes to text."""

import codecs
import io
import logging
import re
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from causelink.errors import InputError
from causelink.readers.files import chunks, head, reading

log = logging.getLogger(__name__)

SAMPLE_BYTES = 1 << 16

_MARKS = (  # UTF-32 first: its little-endian mark starts with that of UTF-16
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
    (codecs.BOM_UTF8, "utf-8"),
)
_REMEDY = "Name its encoding with --encoding, or save it as UTF-8 text."
_MIXED = "UTF-8 mixed with Windows-1252"
# The "surrogateescape" handler turns each byte that is not UTF-8 into one of these characters.
_AS_WINDOWS = {0xDC00 + n: bytes([n]).decode("cp1252", "replace") for n in range(0x80, 0x100)}
_HIGH_RUN = re.compile(rb"[\x80-\xff]{2,}")


def read_text(path: Path) -> str:
    """A file's text, with its line ends as they are."""
    with reading(str(path)):
        return decode_bytes(path.read_bytes(), str(path))


def numbered_lines(text: str) -> list[tuple[int, str]]:
    """The lines that are not blank. Unlike `splitlines`, this breaks at CR and LF only."""
    lines = enumerate(io.StringIO(text, newline=None), 1)
    return [(number, line.rstrip("\n")) for number, line in lines if line.strip()]


def decode_bytes(data: bytes, name: str, encoding: str | None = None) -> str:
    return "".join(decode_chunks(io.BytesIO(data), name, encoding))


def decode_lines(stream: IO[bytes], name: str, encoding: str | None) -> Iterator[str]:
    """The lines, each with its own line end."""
    pending: list[str] = []
    for chunk in decode_chunks(stream, name, encoding):
        pending.append(chunk)
        if "\n" in chunk or "\r" in chunk:
            # The last line waits: it may be unfinished, or be the CR of a CRLF.
            *lines, last = io.StringIO("".join(pending), newline="")
            yield from lines
            pending = [last]
    yield from io.StringIO("".join(pending), newline="")


def decode_chunks(stream: IO[bytes], name: str, encoding: str | None) -> Iterator[str]:
    """The text in pieces. The whole stream is checked first, so that none fails half way.

    A byte order mark decides, else `encoding`, else the contents.
    """
    sample = head(stream, SAMPLE_BYTES)
    mark, marked = next((pair for pair in _MARKS if sample.startswith(pair[0])), (b"", None))
    if encoding and codecs.lookup(encoding).name in ("utf-16", "utf-32"):
        order = "be" if sample[::4].count(0) > sample[3::4].count(0) else "le"
        encoding = f"{codecs.lookup(encoding).name}-{order}"
    if known := marked or encoding or _unmarked_utf16(sample):
        if (bad := _first_invalid(stream, known)) is not None:
            raise InputError(f"{name}: byte {bad} is not valid {known.upper()}. {_REMEDY}")
    else:
        known = _work_out(stream, sample, name)
    stream.seek(len(mark))
    if known == _MIXED:
        return (text.translate(_AS_WINDOWS) for text in _lenient_utf8(stream))
    return codecs.iterdecode(chunks(stream), known)


def _unmarked_utf16(sample: bytes) -> str | None:
    """In UTF-16, every other byte of English text is zero."""
    even, odd = sample[::2].count(0), sample[1::2].count(0)
    if max(even, odd) > max(1, len(sample) / 4, 20 * min(even, odd)):
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def _work_out(stream: IO[bytes], sample: bytes, name: str) -> str:
    """UTF-8 if it is valid. Anything else is a guess, and gets a warning."""
    bad = _first_invalid(stream, "utf-8")
    stray_zeros = len(sample) // 20 if bad is None else 0
    if sample.count(0) > stray_zeros or sample.startswith(b"%PDF-"):
        raise InputError(f"{name}: this is binary data, or text in an unusual encoding. {_REMEDY}")
    if bad is None:
        return "utf-8"
    problem = f"{name}: byte {bad} is not valid UTF-8"
    guess = _MIXED if _largely_utf8(stream) else _other_script(sample) or "Windows-1252"
    if guess != _MIXED and _first_invalid(stream, guess) is not None:
        raise InputError(f"{problem}. {_REMEDY}")
    log.warning("%s, so it was read as %s. If that is wrong, give --encoding.", problem, guess)
    return guess


def _lenient_utf8(stream: IO[bytes]) -> Iterator[str]:
    return codecs.iterdecode(chunks(stream), "utf-8", "surrogateescape")


def _largely_utf8(stream: IO[bytes]) -> bool:
    """Whether valid UTF-8 is more than chance, as in a file that two programs have added to."""
    stream.seek(0)
    beyond_ascii = invalid = 0
    for text in _lenient_utf8(stream):
        beyond_ascii += len(text) - len(text.encode("ascii", "ignore"))
        invalid += len(text) - len(text.encode("utf-8", "ignore").decode())
    return invalid <= beyond_ascii / 2


def _other_script(sample: bytes) -> str | None:
    """charset-normalizer misreads Western text, where accented letters are few and far between."""
    if sum(map(len, _HIGH_RUN.findall(sample))) < max(32, len(sample) / 4):
        return None
    from charset_normalizer import from_bytes

    best = from_bytes(sample[: sample.rfind(b"\n") + 1] or sample).best()
    return best.encoding if best else None


def _first_invalid(stream: IO[bytes], encoding: str) -> int | None:
    """The offset of the first byte that does not decode."""
    stream.seek(0)
    try:
        for _ in codecs.iterdecode(chunks(stream), encoding):
            pass
    except UnicodeDecodeError as error:
        return stream.tell() - len(error.object) + error.start
    except UnicodeError:
        return 0
    return None
