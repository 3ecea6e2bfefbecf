"""What a spreadsheet program would make of a cell, for the CSV and XLSX writers."""

import logging
import re

log = logging.getLogger(__name__)

EXCEL_CELL_UNITS = 32_767  # of UTF-16
EXCEL_ROWS = 1_048_576
EXCEL_COLUMNS = 16_384

_FORMULA = re.compile(r"[\t\r]|\s*+[=+\-@]")
_UNWRITABLE = re.compile(r"[\0\ud800-\udfff]")


def looks_like_formula(text: str) -> bool:
    return bool(_FORMULA.match(text))


def utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


class Escaper:
    """Spells out NUL and lone surrogates, which no spreadsheet can hold, and warns once."""

    def __init__(self, file_name: str) -> None:
        self.file_name = file_name
        self.warned = False

    def __call__(self, text: str) -> str:
        text, count = _UNWRITABLE.subn(lambda match: f"\\u{ord(match[0]):04x}", text)
        if count and not self.warned:
            self.warned = True
            log.warning(
                "%s: characters that a table cannot hold are spelt out, like \\u0000. "
                "JSON Lines output keeps them as they are.",
                self.file_name,
            )
        return text
