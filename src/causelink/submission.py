"""Fill in a FinCausal task 2 file."""

import csv
import io
from collections import Counter
from pathlib import Path

from causelink.corpora.common import csv_rows
from causelink.errors import InputError
from causelink.models.loading import SpanModel


def fill_in(path: Path, model: SpanModel, domain: str) -> tuple[str, list[str]]:
    """The submission's text, and the indexes of the rows that lack a cause or an effect.

    Rows that share a text get its relations in turn. A row that is listed twice gets the same one.
    """
    rows = [(row["index"], row["text"]) for _, row in csv_rows(path, ("index", "text"))]
    if not rows:
        raise InputError(f"{path} has no rows. Give the shared task's file of texts.")
    counts: Counter[str] = Counter()
    positions = {}
    for index, text in dict.fromkeys(rows):
        positions[index, text] = counts[text]
        counts[text] += 1
    found = model.find.answer(list(counts), list(counts.values()), model.domain(domain))
    answers = dict(zip(counts, found, strict=True))
    out = io.StringIO()
    writer = csv.writer(out, delimiter=";", lineterminator="\n")
    writer.writerow(["Index", "Text", "Cause", "Effect"])
    gaps = []
    for index, text in rows:
        answer = answers[text][positions[index, text]]
        if not all(answer):  # fewer relations than rows: a repeat earns more than an empty row
            answer = next(filter(all, answers[text]), answer)
        if not all(answer):
            gaps.append(index.strip())
        writer.writerow([index, text, *answer.words])
    return out.getvalue(), gaps
