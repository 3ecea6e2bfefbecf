"""MECI. A pair that its files do not list as causal is not causal."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from causelink.corpora.common import expecting, offset
from causelink.corpora.events import event_labels
from causelink.document import AnnotatedDocument
from causelink.readers.decoding import numbered_lines, read_text


def read_meci(paths: Iterable[Path]) -> Iterator[AnnotatedDocument]:
    return map(_document, paths)


def _document(path: Path) -> AnnotatedDocument:
    text, mentions, links = "", {}, []
    for number, line in numbered_lines(read_text(path)):
        with expecting("a MECI row", path, number):
            kind, *cells = line.rstrip("\r\n").split("\t")
            if kind == "Text":
                text = "\t".join(cells)
            elif kind == "Event":
                start, words = offset(cells[3]), cells[1]
                if not words.strip() or start < 0 or not text.startswith(words, start):
                    raise ValueError(f"{words!r} is not at offset {start}")
                mentions[cells[0]] = start, start + len(words)
            elif step := {"CauseEffect": 1, "EffectCause": -1, "NoRel": 0}[cells[2]]:
                cause, effect = cells[:2][::step]
                links.append((cause, effect))
    with expecting("a MECI document", path, 1):
        if not text:
            raise ValueError("it has no Text row")
        events, labels = event_labels(mentions, links)
    return AnnotatedDocument(
        id=path.name.partition(".")[0],
        text=text,
        source=str(path),
        events=events,
        event_labels=replace(
            labels,
            sentences=tuple(match.span() for match in re.finditer(r"[^\t]+", text)),
            group=path.name.partition("_chunk")[0].rpartition("-")[2],
        ),
    )
