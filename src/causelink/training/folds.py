"""Cross-validation folds, which depend on the seed and the texts alone."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import replace

from causelink.corpora.catalogue import Splits
from causelink.corpora.splits import text_key
from causelink.document import AnnotatedDocument
from causelink.evaluation import gold_rows
from causelink.training.recipe import Folds


def fold_splits(documents: Sequence[AnnotatedDocument], folds: Folds, seed: int) -> Splits:
    """One fold is the test split, and validation is drawn from the others."""
    splits: Splits = {"train": [], "validation": [], "test": []}
    for document in documents:
        parts: dict[str, list[AnnotatedDocument]] = {}
        for key, piece in _pieces(document, folds.by):
            digest = hashlib.sha256(f"{seed} {key}".encode()).digest()
            if folds.count > 1 and int.from_bytes(digest[:8]) % folds.count == folds.fold:
                name = "test"
            else:
                name = "validation" if digest[8] < 256 * folds.validation else "train"
            parts.setdefault(name, []).append(piece)
        for name, pieces in parts.items():
            relations = tuple(relation for piece in pieces for relation in piece.relations)
            rows = tuple(row for piece in pieces for row in piece.rows)
            splits[name].append(replace(document, relations=relations, rows=rows))
    return splits


def _pieces(document: AnnotatedDocument, by: str) -> Iterator[tuple[str, AnnotatedDocument]]:
    key = text_key(document.text)
    if by == "text" or not document.relations:
        yield key, document
    else:
        for row, relation in gold_rows(document):
            yield f"{key} {row.position}", replace(document, relations=(relation,), rows=(row,))
