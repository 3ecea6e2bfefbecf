"""SemEval-2010 task 8. Its arguments are head nouns, and a label covers the marked pair only."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from causelink.corpora.common import expecting, gold_span, strip_tags
from causelink.document import AnnotatedDocument, EventLabels
from causelink.readers.decoding import numbered_lines, read_text
from causelink.result import Relation

_CAUSAL = {"Cause-Effect(e1,e2)": ("e1", "e2"), "Cause-Effect(e2,e1)": ("e2", "e1")}


def read_semeval(paths: Iterable[Path]) -> Iterator[AnnotatedDocument]:
    for path in paths:
        lines = (
            (number, line.strip())
            for number, line in numbered_lines(read_text(path))
            if not line.startswith("Comment")
        )
        for number, line in lines:
            with expecting("a SemEval example", path, number):
                identity, quoted = line.split("\t", 1)
                text, at = strip_tags(quoted.removeprefix('"').removesuffix('"'), "e[12]")
                spans = {tag: gold_span(text, *at[tag]) for tag in ("e1", "e2")}
                _, label = next(lines, (0, ""))
                if label != "Other" and not label.endswith(("(e1,e2)", "(e2,e1)")):
                    raise ValueError("no label follows the sentence")
            tags = _CAUSAL.get(label)
            yield AnnotatedDocument(
                id=identity,
                text=text,
                source=str(path),
                relations=(Relation(cause=spans[tags[0]], effect=spans[tags[1]]),) if tags else (),
                events=tuple((span.start, span.end) for span in spans.values()),
                event_labels=EventLabels(
                    links=frozenset([(0, 1) if tags[0] == "e1" else (1, 0)] if tags else []),
                    sentences=((0, len(text)),),
                    marks="none",
                ),
            )
