"""The Causal News Corpus, in its grouped subtask 2 files."""

import ast
from collections.abc import Iterable, Iterator
from pathlib import Path

from causelink.corpora.common import csv_rows, expecting, gold_span, strip_tags
from causelink.document import AnnotatedDocument
from causelink.result import Relation


def read_causal_news(paths: Iterable[Path]) -> Iterator[AnnotatedDocument]:
    for path in paths:
        for line, row in csv_rows(path, ("index", "text", "causal_text_w_pairs")):
            text = row["text"].strip()
            with expecting("a Causal News Corpus row", path, line):
                tagged = ast.literal_eval(row["causal_text_w_pairs"].strip() or "[]")
                relations = tuple(_relation(text, copy.strip()) for copy in tagged)
            yield AnnotatedDocument(
                id=row["index"].strip(),
                text=text,
                source=str(path),
                relations=relations,
                marks_signals=True,
            )


def _relation(text: str, tagged: str) -> Relation:
    """ARG0 is the cause. Of a signal in several pieces, the first stands for the whole."""
    bare, at = strip_tags(tagged, r"ARG[01]|SIG\d")
    if bare != text:
        raise ValueError("the tagged sentence differs from the text")
    return Relation(
        cause=gold_span(text, *at["ARG0"]),
        effect=gold_span(text, *at["ARG1"]),
        signal=gold_span(text, *at["SIG0"]) if "SIG0" in at else None,
    )
