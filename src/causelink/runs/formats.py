"""The output formats, by extension."""

import pkgutil
from collections.abc import Callable, Iterable
from pathlib import Path

from causelink.errors import SetupError
from causelink.result import Result

Writer = Callable[[Iterable[Result], Path], None]

# Named rather than imported, as some bring heavy libraries. None is the journal's own format.
FORMATS: dict[str, str | None] = {
    ".jsonl": None,
    ".ndjson": None,
    ".txt": "causelink.writers.output:write_listings",
    ".csv": "causelink.writers.csv:write_csv",
    ".tsv": "causelink.writers.csv:write_tsv",
    ".xlsx": "causelink.writers.xlsx:write_xlsx",
    ".brat": "causelink.writers.brat:write_brat",
    ".json": "causelink.writers.label_studio:write_label_studio",
    ".html": "causelink.report:write_report",
    ".htm": "causelink.report:write_report",
}


def check_output(path: Path) -> None:
    """Refuse now what could not be written at the end."""
    suffix = path.suffix.lower()
    if suffix not in FORMATS:
        raise SetupError(
            f"{path}: the extension picks the output format, and '{path.suffix}' is not one. "
            f"Use {', '.join(FORMATS)}."
        )
    kind, is_kind = ("folder", path.is_dir) if suffix == ".brat" else ("file", path.is_file)
    if not path.parent.is_dir() or (path.exists() and not is_kind()):
        raise SetupError(f"{path}: cannot be written. Name a {kind} in a folder that exists.")


def writer_for(path: Path) -> Writer | None:
    name = FORMATS[path.suffix.lower()]
    return pkgutil.resolve_name(name) if name else None
