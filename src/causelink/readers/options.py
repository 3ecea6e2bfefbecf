"""What a user can say about how files are to be read."""

import io
from dataclasses import dataclass

from causelink.errors import SetupError


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    text_column: str = "text"
    id_column: str | None = None
    """None takes a column called `id` where there is one."""
    encoding: str | None = None
    """For files without a byte order mark. None works it out for each."""
    sheet: str | None = None
    """A sheet's name, or its number from 1. None takes the one that has the text column."""

    def __post_init__(self) -> None:
        try:
            io.TextIOWrapper(io.BytesIO(), "utf-8" if self.encoding is None else self.encoding)
        except (LookupError, ValueError):
            raise SetupError(
                f"There is no encoding '{self.encoding}'. Give --encoding a name such as utf-8, "
                "utf-16, windows-1252, latin-1 or mac-roman."
            ) from None
