"""Pick the reader for a labelled file or folder."""

import logging
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from causelink.corpora.brat import read_brat
from causelink.corpora.causal_news import read_causal_news
from causelink.corpora.causal_timebank import read_causal_timebank
from causelink.corpora.common import strict_json_rows
from causelink.corpora.doccano import read_doccano
from causelink.corpora.eventstoryline import read_eventstoryline
from causelink.corpora.fincausal import read_fincausal
from causelink.corpora.label_studio import read_label_studio
from causelink.corpora.meci import read_meci
from causelink.corpora.records import read_records
from causelink.corpora.semeval import read_semeval
from causelink.document import AnnotatedDocument
from causelink.errors import InputError, SetupError
from causelink.readers.decoding import read_text

log = logging.getLogger(__name__)

Reader = Callable[[Iterable[Path]], Iterator[AnnotatedDocument]]

FORMATS: dict[str, tuple[Reader, str]] = {
    "brat": (read_brat, ".ann"),
    "causelink": (read_records, ".jsonl"),
    "doccano": (read_doccano, ".jsonl"),
    "fincausal": (read_fincausal, ".csv"),
    "causal-news": (read_causal_news, ".csv"),
    "label-studio": (read_label_studio, ".json"),
    "semeval": (read_semeval, ".txt"),
    "eventstoryline": (read_eventstoryline, ".xml"),
    "causal-timebank": (read_causal_timebank, ".zip"),
    "meci": (read_meci, ".tsvx"),
}


def read_labelled(path: Path, form: str | None = None) -> list[AnnotatedDocument]:
    """Read a file, or every file of one format under a folder."""
    form = form or detect_format(path)
    if form not in FORMATS:
        raise SetupError(f"There is no format '{form}'. Choose from: {', '.join(FORMATS)}.")
    reader, suffix = FORMATS[form]
    return list(reader(labelled_files(path, suffix)))


def labelled_files(path: Path, *suffixes: str) -> list[Path]:
    """The file itself, or the files under a folder with the first of `suffixes` that occurs."""
    if not path.is_dir():
        return [path]
    files = sorted(file for file in path.rglob("*") if not file.name.startswith("."))
    for suffix in suffixes:
        if found := [file for file in files if file.suffix.lower() == suffix]:
            return found
    raise InputError(f"{path}: no {' or '.join(suffixes)} files in this folder. Check the path.")


def detect_format(path: Path) -> str:
    file = labelled_files(path, *dict.fromkeys(suffix for _, suffix in FORMATS.values()))[0]
    if file.suffix.lower() == ".zip":
        raise InputError(f"{file}: labels cannot be read from an archive. Unpack it first.")
    head = read_text(file).lstrip()[:2000].lower()
    if file.suffix.lower() == ".ann":
        return "brat"
    if file.suffix.lower() == ".tsvx":
        return "meci"
    if re.match(r"\[\s*[{\]]", head):
        return "label-studio"
    if head.startswith("{") or file.suffix.lower() == ".jsonl":
        _, first = next(strict_json_rows(file), (0, {}))
        return "doccano" if "entities" in first else "causelink"
    if "causal_text_w_pairs" in head:
        return "causal-news"
    if file.suffix.lower() in (".csv", ".tsv"):
        return "fincausal"
    if "<e1>" in head:
        return "semeval"
    raise InputError(f"{file}: unknown format of labels. Name one of: {', '.join(FORMATS)}.")


def report_unusable(name: str, documents: Sequence[AnnotatedDocument]) -> None:
    """Warn once about the labels that did not become relations."""
    if problems := [line for document in documents for line in document.unusable]:
        log.warning(
            "%s: %d labels cannot be used (%s%s).",
            name,
            len(problems),
            "; ".join(problems[:3]),
            "; ..." if len(problems) > 3 else "",
        )
