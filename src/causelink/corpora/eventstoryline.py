"""EventStoryLine 0.9, with the candidate events that the papers on it use."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from causelink.corpora.common import expecting
from causelink.corpora.events import CatFile, event_labels, identity
from causelink.document import AnnotatedDocument
from causelink.errors import InputError
from causelink.readers.decoding import numbered_lines, read_text

CANDIDATES = ("ACTION_OCCURRENCE", "ACTION_STATE", "ACTION_GENERIC")
LINKS, CHAINS = "event_mentions_extended", "coref_chain"
_DIRECTIONS = {"PRECONDITION": (1,), "FALLING_ACTION": (-1,), "null": (1, -1)}

Row = tuple[list[str], list[str], tuple[int, ...]]
"""The first token of each mention on either side, and the directions of the link between them."""


def read_eventstoryline(paths: Iterable[Path]) -> Iterator[AnnotatedDocument]:
    """`paths` are the files of `annotated_data`. Their links are found beside that folder."""
    for path in paths:
        with expecting("an EventStoryLine document", path, 1):
            document = _document(path)
        yield document


def link_rows(path: Path, kind: str) -> list[Row]:
    folder = path.resolve().parent / "../../../evaluation_format/full_corpus/v0.9" / kind
    if not folder.is_dir():
        raise InputError(f"{path}: its links are not in {folder}. Keep the corpus's own folders.")
    table = folder / path.resolve().parent.name / f"{path.name.partition('.')[0]}.tab"
    rows = []
    for number, line in numbered_lines(read_text(table)) if table.exists() else ():
        with expecting("an EventStoryLine link", table, number):
            *sides, label = line.strip().split("\t")
            left, right = ([m.partition("_")[0] for m in side.split()] for side in sides)
            rows.append((left, right, _DIRECTIONS[label]))
    return rows


def _document(path: Path) -> AnnotatedDocument:
    file = CatFile.parse(path.read_bytes())
    markables = {
        identity(markable[0]): markable
        for markable in file.anchored()
        if markable.tag.removeprefix("NEG_") in CANDIDATES
    }
    mentions = {token: file.characters(markable) for token, markable in markables.items()}
    name, links, unusable = path.name.partition(".")[0], [], []
    for (a, *_), (b, *_), directions in link_rows(path, LINKS):
        if a != b and a in mentions and b in mentions:
            links += [(a, b) if direction > 0 else (b, a) for direction in directions]
        else:
            unusable.append(f"{name}, tokens {a} and {b}: not two candidate events")
    chains = [side for *sides, _ in link_rows(path, CHAINS) for side in sides]
    events, labels = event_labels(mentions, links, chains)
    numbers = {mentions[token]: int(identity(markable)) for token, markable in markables.items()}
    return AnnotatedDocument(
        id=name,
        text=file.text,
        source=str(path),
        events=events,
        event_labels=replace(
            labels,
            sentences=file.sentences,
            group=name.partition("_")[0],
            listing=tuple(numbers[event] for event in events),
            marks="some sentences",
        ),
        unusable=tuple(unusable),
    )
