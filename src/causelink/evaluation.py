"""Score predictions against labelled documents."""

import logging
from collections.abc import Sequence
from pathlib import Path

from causelink.corpora.fincausal import read_rows
from causelink.corpora.formats import detect_format, read_labelled
from causelink.document import AnnotatedDocument, GoldRow
from causelink.errors import InputError
from causelink.result import Relation
from causelink.scoring.overlap import Predictions, overlap_scores, unique
from causelink.spans.rows import Answer, best_answers

log = logging.getLogger(__name__)

Scores = dict[str, float]


def score(gold: Sequence[AnnotatedDocument], predicted: Predictions, metric: str) -> Scores:
    """For FinCausal, a text's best scored relations fill its rows in the order of the text."""
    if metric == "overlap":
        return overlap_scores(gold, predicted)
    return score_answers(gold, list(map(best_answers, predicted, row_counts(gold))))


def score_answers(gold: Sequence[AnnotatedDocument], answers: Sequence[Sequence[Answer]]) -> Scores:
    """The FinCausal metric. Each text has as many answers as `row_counts` says."""
    from causelink.scoring.fincausal import fincausal_scores  # NLTK is slow to import

    return fincausal_scores(
        (
            document.text,
            [(relation.cause.text, relation.effect.text) for _, relation in gold_rows(document)],
            [given[row.position].words for row, _ in gold_rows(document)],
        )
        for document, given in zip(gold, answers, strict=True)
    )


def gold_rows(document: AnnotatedDocument) -> list[tuple[GoldRow, Relation]]:
    """The distinct relations, each with its row."""
    if document.rows:
        pairs = reversed(list(zip(document.rows, document.relations, strict=True)))
        first = {row.position: (row, relation) for row, relation in pairs}
        return [first[position] for position in sorted(first)]
    relations = unique(document.relations)
    return [(GoldRow(document.id, n, len(relations)), r) for n, r in enumerate(relations)]


def row_counts(gold: Sequence[AnnotatedDocument]) -> list[int]:
    return [rows[0][0].count if (rows := gold_rows(document)) else 0 for document in gold]


def read_predictions(path: Path, gold: Sequence[AnnotatedDocument]) -> Predictions:
    return [document.relations for document in matching_records(path, gold)]


def matching_records(path: Path, gold: Sequence[AnnotatedDocument]) -> list[AnnotatedDocument]:
    """What a file holds for each gold text. Records are found by their text."""
    by_text = {document.text: document for document in read_labelled(path)}
    absent = [document.id for document in gold if document.text not in by_text]
    if absent and len(absent) == len(gold):
        raise InputError(f"{path}: none of its texts is a gold text. Predict on the gold texts.")
    if absent:
        log.warning(
            "%s has no record for %d gold texts (the first is %s). Their relations count as "
            "missed.",
            path,
            len(absent),
            absent[0],
        )
    return [by_text.get(d.text) or AnnotatedDocument(id=d.id, text=d.text) for d in gold]


def is_submission(gold: Path, predictions: Path) -> bool:
    return all(p.is_file() and detect_format(p) == "fincausal" for p in (gold, predictions))


def score_submission(gold: Path, predictions: Path) -> Scores:
    """Score one FinCausal file against another, row by row as the shared task does."""
    from causelink.scoring.fincausal import Pair, fincausal_scores

    expected, given = list(read_rows(gold)), list(read_rows(predictions))
    if [row.index for row in expected] != [row.index for row in given]:
        raise InputError(
            f"{predictions}: its {len(given)} rows do not have the indexes of the {len(expected)} "
            f"rows in {gold}. Keep the same rows in the same order."
        )
    texts: dict[str, tuple[list[Pair], list[Pair]]] = {}
    for reference, answer in zip(expected, given, strict=True):
        rows, answers = texts.setdefault(reference.text, ([], []))
        rows.append((reference.cause, reference.effect))
        answers.append((answer.cause, answer.effect))
    return fincausal_scores((text, *pairs) for text, pairs in texts.items())
