"""Score predictions against labelled documents."""

import logging
from collections.abc import Sequence
from pathlib import Path

from causelink.corpora.fincausal import read_rows
from causelink.corpora.formats import detect_format, read_labelled
from causelink.document import AnnotatedDocument
from causelink.errors import InputError
from causelink.result import Relation
from causelink.scoring.overlap import Predictions, overlap_scores, unique
from causelink.spans.decode import text_order

log = logging.getLogger(__name__)

Scores = dict[str, float]


def score(gold: Sequence[AnnotatedDocument], predicted: Predictions, metric: str) -> Scores:
    """For FinCausal, a text's best scored relations fill its rows in the order of the text."""
    if metric == "overlap":
        return overlap_scores(gold, predicted)
    from causelink.scoring.fincausal import fincausal_scores  # NLTK is slow to import

    texts = []
    for document, relations in zip(gold, predicted, strict=True):
        rows = _pairs(unique(document.relations))
        best = sorted(relations, key=lambda relation: -relation.score)[: len(rows)]
        answers = _pairs(sorted(best, key=text_order)) + [("", "")] * (len(rows) - len(best))
        texts.append((document.text, rows, answers))
    return fincausal_scores(texts)


def read_predictions(path: Path, gold: Sequence[AnnotatedDocument]) -> Predictions:
    """The relations that a file holds for each gold text. Records are found by their text."""
    by_text = {document.text: document.relations for document in read_labelled(path)}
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
    return [by_text.get(document.text, ()) for document in gold]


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


def _pairs(relations: Sequence[Relation]) -> list[tuple[str, str]]:
    return [(relation.cause.text, relation.effect.text) for relation in relations]
