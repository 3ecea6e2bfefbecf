"""The stated limits on inputs, each with a quick refusal. docs/inputs.md lists them."""

import io
import zipfile
from typing import Any

from causelink.errors import InputError

MAX_FILE_BYTES = 200_000_000
MAX_UNPACKED_BYTES = 500_000_000
MAX_CHARACTERS = 20_000_000
MAX_NESTING = 100
MAX_COLUMNS = 16_384

_OLE_MARK = b"\xd0\xcf\x11\xe0"  # Office wraps encrypted files in its container from before 2007


def check_file_size(size: int, source: str) -> None:
    if size > MAX_FILE_BYTES:
        raise InputError(
            f"{source}: larger than the limit of {MAX_FILE_BYTES // 10**6} MB a file. Split it."
        )


def check_unpacked_size(size: int, source: str) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise InputError(
            f"{source}: it unpacks to more than the limit of {MAX_UNPACKED_BYTES // 10**6} MB. "
            "Split it."
        )


def check_characters(count: int, where: str) -> None:
    if count > MAX_CHARACTERS:
        raise InputError(
            f"{where}: longer than the limit of {MAX_CHARACTERS:,} characters a document. Split it."
        )


def check_columns(count: int, where: str) -> None:
    if count > MAX_COLUMNS:
        raise InputError(
            f"{where}: more than the limit of {MAX_COLUMNS:,} columns. Keep those that you need."
        )


def check_nesting(value: Any, where: str) -> None:
    """Refuse a parsed JSON value whose lists and objects go too deep."""
    level = [value]
    for _ in range(MAX_NESTING):
        level = [
            child
            for parent in level
            if isinstance(parent, dict | list)
            for child in (parent.values() if isinstance(parent, dict) else parent)
            if isinstance(child, dict | list)
        ]
        if not level:
            return
    raise too_deep(where)


def too_deep(where: str) -> InputError:
    return InputError(f"{where}: nested too deeply: the limit is {MAX_NESTING} levels. Flatten it.")


def check_zip(data: bytes, source: str) -> None:
    """Refuse an Office file that is not a zip archive, or that unpacks to too much.

    The stated sizes can be trusted, because `zipfile` never unpacks a member beyond its own.
    """
    if data.startswith(_OLE_MARK):
        raise InputError(
            f"{source}: it is encrypted, or in an Office format from before 2007. "
            "Save it as .docx or .xlsx without a password."
        )
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            size = sum(member.file_size for member in archive.infolist())
    except (zipfile.BadZipFile, NotImplementedError, ValueError, OverflowError):
        raise InputError(
            f"{source}: it is damaged, or not the Office file that its extension says. "
            "Open it and save it again."
        ) from None
    check_unpacked_size(size, source)
