"""Handwritten results for the tests of the graph."""

import re

from causelink.result import Relation, Result, Span

_MARKED = re.compile(r"\[([ces]) (.*?)\]", re.DOTALL)
_ROLES = {"c": "cause", "e": "effect", "s": "signal"}


def story(*sentences, id="story", source=None, meta=None, **relation):
    """A result from sentences such as "[c Frost] [s caused] [e cracks].", one relation in each."""
    text, relations = "", []
    for sentence in sentences:
        spans, done = {}, 0
        for mark in _MARKED.finditer(sentence):
            text += sentence[done : mark.start()]
            spans[_ROLES[mark[1]]] = Span(len(text), len(text) + len(mark[2]), mark[2])
            text, done = text + mark[2], mark.end()
        text += sentence[done:] + " "
        if spans:
            relations.append(Relation(**spans, **relation))
    return Result(id=id, source=source, meta=meta or {}, text=text, relations=tuple(relations))


def links(graph):
    return {(edge.cause.label, edge.kind, edge.effect.label) for edge in graph.edges}
