"""Open a file or standard input within the size limits, and unpack gzip."""

import gzip
import io
import os
import stat
import sys
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, cast

from causelink.errors import InputError
from causelink.readers.limits import check_file_size, check_unpacked_size

STDIN = "-"
CHUNK_BYTES = 1 << 18

_GZIP_MARK = b"\x1f\x8b\x08"


@contextmanager
def reading(name: str) -> Iterator[None]:
    """Report the system's errors by the name of the file."""
    try:
        yield
    except FileNotFoundError:
        raise InputError(f"{name}: no such file. Check the path.") from None
    except OSError as error:
        cause = error.strerror or error
        raise InputError(f"{name}: {cause}. Give a file that you may read.") from None


@contextmanager
def open_source(source: str) -> Iterator[IO[bytes]]:
    """The unpacked bytes, as a stream that can be read more than once."""
    with reading(source), ExitStack() as stack:
        if source == STDIN:
            stream = stack.enter_context(_spooled(sys.stdin.buffer, source))
        else:
            stream = stack.enter_context(Path(source).open("rb"))
            status = os.fstat(stream.fileno())
            check_file_size(status.st_size, source)
            if not stat.S_ISREG(status.st_mode):
                stream = stack.enter_context(_spooled(stream, source))
        if head(stream, len(_GZIP_MARK)) == _GZIP_MARK:
            stream = cast("IO[bytes]", stack.enter_context(gzip.open(stream)))
            _check_gzip(stream, source)
        yield stream


def head(stream: IO[bytes], size: int) -> bytes:
    """The first bytes. The stream is left at its start."""
    stream.seek(0)
    data = stream.read(size)
    stream.seek(0)
    return data


def chunks(stream: IO[bytes]) -> Iterator[bytes]:
    return iter(lambda: stream.read(CHUNK_BYTES), b"")


def whole(stream: IO[bytes], source: str) -> bytes:
    """All the bytes, for a format that cannot stream. Unpacked, they count as one file."""
    check_file_size(stream.seek(0, io.SEEK_END), source)
    stream.seek(0)
    return stream.read()


@contextmanager
def _spooled(pipe: IO[bytes], source: str) -> Iterator[IO[bytes]]:
    with tempfile.SpooledTemporaryFile(max_size=CHUNK_BYTES) as copy:
        for chunk in chunks(pipe):
            copy.write(chunk)
            check_file_size(copy.tell(), source)
        yield copy


def _check_gzip(stream: IO[bytes], source: str) -> None:
    """Unpack to the end, because the size that a gzip file states cannot be trusted."""
    try:
        for _ in chunks(stream):
            check_unpacked_size(stream.tell(), source)
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise InputError(
            f"{source}: the gzip data is damaged or cut short. Fetch or pack it again."
        ) from None
    stream.seek(0)
