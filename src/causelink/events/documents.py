"""Run an event model on users' documents."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from causelink.document import Document
from causelink.events.linker import EventText, Linker
from causelink.result import EventLink
from causelink.spans.finder import Domain
from causelink.text.words import Range

Linked = tuple[Sequence[Range], list[EventLink]]


def link_documents(
    documents: Sequence[Document],
    link: Linker,
    domain: Domain,
    advance: Callable[[float], None] | None,
) -> list[Linked]:
    """Given events keep their order. Of one that is given twice, the first is linked."""
    texts = [
        EventText(text=d.text, events=None if d.events is None else sorted(set(_ranges(d))))
        for d in documents
    ]
    linked: list[Linked] = []
    for document, found in zip(documents, link(texts, domain, advance), strict=True):
        events = list(dict.fromkeys(found.events)) if document.events is None else _ranges(document)
        position = {event: n for n, event in reversed(list(enumerate(events)))}
        index = [position[event] for event in found.events]
        links = [
            replace(k, cause=index[k.cause], effect=index[k.effect]) for k in found.links(domain)
        ]
        linked.append((events, [k for k in links if k.cause != k.effect]))
    return linked


def _ranges(document: Document) -> list[Range]:
    return [(start, end) for start, end in document.events or ()]
