"""FinCausal CSV files: task 2 (spans) and task 1 (causal or not)."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from causelink.corpora.common import csv_rows, expecting, offset
from causelink.document import AnnotatedDocument, GoldRow
from causelink.result import Relation, Span

# Task 1 calls a passage causal only when its effect is a quantified fact, so many of its negatives
# state a cause. Those with a word that might do so are not trusted as non-causal training text.
_MIGHT_BE_CAUSAL = re.compile(
    r"\b(because|caus\w+|due|owing|thanks|result\w*|leads?|leading|led|driv\w+|drove|so|since|as|"
    r"after|amid|following|therefore|thus|hence|consequen\w+|reason\w*|why|attribut\w+|blam\w+|"
    r"contribut\w+|reflect\w*|[ae]ffect\w*|impact\w*|trigger\w*|spark\w*|prompt\w*|forc\w+|help\w*|"
    r"allow\w*|enabl\w+|prevent\w*|boost\w*|hurt\w*|hit|mak\w+|made|push\w*|mean\w*|if|when|"
    r"fuel\w*|stem\w*|spur\w*|weigh\w*|creat\w+|reduc\w+|improv\w+|benefit\w*|bring\w*|brought)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True, kw_only=True)
class Row:
    index: str
    text: str
    cause: str
    effect: str
    cause_start: int | None = None
    effect_start: int | None = None


def read_rows(path: Path) -> Iterator[Row]:
    """Task 2 rows as they stand. Cause and effect need not be substrings of the text."""
    for line, cells in csv_rows(path, ("index", "text", "cause", "effect")):
        with expecting("a FinCausal row", path, line):
            cause_start, effect_start = (
                offset(cell) if (cell := cells.get(name, "").strip()) else None
                for name in ("cause_start", "effect_start")
            )
        yield Row(
            index=cells["index"].strip(),
            text=cells["text"].strip(),
            cause=cells["cause"].strip(),
            effect=cells["effect"].strip(),
            cause_start=cause_start,
            effect_start=effect_start,
        )


def read_fincausal(paths: Iterable[Path]) -> Iterator[AnnotatedDocument]:
    """One document per distinct text, with one relation per row, repeated rows included."""
    by_text: dict[str, list[tuple[Path, Row]]] = {}
    for path in paths:
        for row in read_rows(path):
            by_text.setdefault(row.text, []).append((path, row))
    for text, rows in by_text.items():
        located = [(row, _relation(row)) for _, row in rows]
        path, first = rows[0]
        distinct = list(dict.fromkeys(relation for _, relation in located if relation))
        yield AnnotatedDocument(
            id=first.index,
            text=text,
            source=str(path),
            relations=tuple(relation for _, relation in located if relation),
            rows=tuple(
                GoldRow(row.index, distinct.index(relation), len(distinct))
                for row, relation in located
                if relation
            ),
            unusable=tuple(
                f"row {row.index}: its cause or effect is empty or not in its text"
                for row, relation in located
                if not relation
            ),
        )


def read_fincausal_negatives(paths: Iterable[Path]) -> Iterator[AnnotatedDocument]:
    """The task 1 negatives that are safe to treat as non-causal."""
    for path in paths:
        for _, cells in csv_rows(path, ("index", "text", "gold")):
            text = cells["text"].strip()
            if cells["gold"].strip() == "0" and not _MIGHT_BE_CAUSAL.search(text):
                yield AnnotatedDocument(id=cells["index"].strip(), text=text, source=str(path))


def _relation(row: Row) -> Relation | None:
    """Where a phrase occurs twice, prefer no overlap, then the stated offsets, then closeness."""

    def places(phrase: str) -> list[Span]:
        pattern = r"\s+".join(map(re.escape, phrase.split()))
        found = re.finditer(pattern, row.text) if pattern else ()
        return [Span.of(row.text, *match.span()) for match in found]

    def misfit(r: Relation) -> tuple[bool, int, int]:
        stated = ((r.cause, row.cause_start), (r.effect, row.effect_start))
        return (
            r.cause.start < r.effect.end and r.effect.start < r.cause.end,
            sum(abs(span.start - start) for span, start in stated if start is not None),
            r.end - r.start,
        )

    options = [Relation(cause=c, effect=e) for c in places(row.cause) for e in places(row.effect)]
    return min(options, key=misfit, default=None)
