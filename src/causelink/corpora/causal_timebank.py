"""Causal-TimeBank, from its archive in the CAT format. Only pairs within a sentence are scored."""

import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from causelink.corpora.common import expecting
from causelink.corpora.events import CatFile, event_labels, identity
from causelink.document import AnnotatedDocument
from causelink.errors import InputError


def read_causal_timebank(paths: Iterable[Path]) -> Iterator[AnnotatedDocument]:
    for path in paths:
        try:
            with zipfile.ZipFile(path) as archive:
                names = sorted(name for name in archive.namelist() if name.endswith(".xml"))
                files = {name: archive.read(name) for name in names}
        except (OSError, zipfile.BadZipFile) as error:
            raise InputError(
                f"{path} cannot be read ({error}). Give Causal-TimeBank-CAT.zip."
            ) from None
        for number, (name, contents) in enumerate(files.items(), 1):
            with expecting("a Causal-TimeBank document", path, number, "file"):
                document = _document(name.removesuffix(".xml"), CatFile.parse(contents), path)
            yield document


def _document(name: str, file: CatFile, path: Path) -> AnnotatedDocument:
    mentions = {identity(m): file.characters(m) for m in file.anchored() if m.tag == "EVENT"}
    links = [
        (identity(link.findall("source")[0]), identity(link.findall("target")[0]))
        for link in file.root.iter("CLINK")
    ]
    events, labels = event_labels(mentions, links)
    return AnnotatedDocument(
        id=name,
        text=file.text,
        source=str(path),
        events=events,
        event_labels=replace(labels, sentences=file.sentences, group=name, within_sentence=True),
    )
