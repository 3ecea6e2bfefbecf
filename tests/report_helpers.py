"""Handwritten results for the tests of the report."""

from dataclasses import replace

from causelink.result import EventLink, Relation, Result, Span

HOSTILE = "</script><img src=x onerror=alert(1)><style>*{display:none}</style><!-- {{7*7}} &amp;"


def written(name, *sentences, **fields):
    """A result from sentences, each plain or `("Cause| signal |effect|.", relation's fields)`."""
    text, relations = "", []
    for sentence in sentences:
        marked, extra = sentence if isinstance(sentence, tuple) else (sentence, {})
        spans = []
        for part in marked.split("|"):
            start = len(text) + len(part) - len(part.lstrip())
            spans.append(Span(start, start + len(part.strip()), part.strip()))
            text += part
        if len(spans) > 1:
            cause, signal, effect = spans[-4:-1]
            relations.append(Relation(cause=cause, signal=signal, effect=effect, **extra))
        text += " "
    return Result(id=name, text=text.rstrip(), relations=tuple(relations), **fields)


def with_events(result, words, links):
    starts = [result.text.index(word) for word in words]
    events = [Span(at, at + len(word), word) for at, word in zip(starts, words, strict=True)]
    links = [EventLink(cause=cause, effect=effect, score=0.9) for cause, effect in links]
    return replace(result, events=tuple(events), event_links=tuple(links))


def harbour():
    """Two documents with a chain, and a link of every kind and stance."""
    return [
        written(
            "north.txt",
            ("Fog| caused |delays|.", {"score": 0.9, "page": 3}),
            ("Delays| caused |refunds|.", {"score": 0.6}),
            ("Ice| may cause |delays|.", {"score": 0.8, "stance": "hedged"}),
            ("Rust| caused |leaks|.", {"score": 0.7}),
            "The canteen sells soup.",
            meta={"site": "Leith"},
        ),
        written(
            "south.txt",
            ("In May, |fog| led to |delays|.", {"score": 0.8}),
            ("Rust| did not cause |leaks|.", {"score": 0.9, "stance": "denied"}),
            ("Gulls| did not cause |delays|.", {"score": 0.9, "stance": "denied"}),
            ("Radar| prevented |collisions|.", {"score": 0.9, "polarity": "prevents"}),
            ("Higher wages, partially offset by lower rent,| led to |higher costs|.", {}),
        ),
    ]
