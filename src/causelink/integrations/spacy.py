"""The spaCy component `causelink`. spaCy imports this module through an entry point."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import minibatch

from causelink.extractor import Extractor
from causelink.result import Result

SPANS_KEY = "causelink"

Doc.set_extension("causal_relations", default=None, force=True)


class Component:
    """Fills `doc._.causal_relations` and `doc.spans["causelink"]`, with data that serialises."""

    def __init__(self, model: str, domain: str, threshold: float | None) -> None:
        self._settings = model, domain, threshold
        self._extractor = Extractor(model, domain=domain, threshold=threshold, tasks=["spans"])

    def __call__(self, doc: Doc) -> Doc:
        return _annotate(doc, self._extractor(doc.text))

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 256) -> Iterator[Doc]:
        for docs in minibatch(stream, batch_size):
            yield from map(_annotate, docs, self._extractor.pipe(doc.text for doc in docs))

    def __reduce__(self) -> tuple[Any, ...]:
        """`n_process` may pickle the pipeline, and an ONNX session cannot be pickled."""
        return Component, self._settings


@Language.factory(
    "causelink",
    default_config={"model": "small", "domain": "general", "threshold": None},
    assigns=["doc.spans", "doc._.causal_relations"],
)
def make_component(
    nlp: Language, name: str, model: str, domain: str, threshold: float | None
) -> Component:
    return Component(model, domain, threshold)


def _annotate(doc: Doc, result: Result) -> Doc:
    doc._.causal_relations = [asdict(relation) for relation in result.relations]
    places = {
        (span.start, span.end, role.upper())
        for relation in result.relations
        for role in ("cause", "signal", "effect")
        if (span := getattr(relation, role))
    }
    spans = (doc.char_span(*place, alignment_mode="expand") for place in sorted(places))
    doc.spans[SPANS_KEY] = [span for span in spans if span is not None]
    return doc
