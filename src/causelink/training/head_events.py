"""Turn span labels into event labels: a relation links the head words of its two spans."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import product

from causelink.corpora.events import event_labels
from causelink.document import AnnotatedDocument, Pair
from causelink.result import Relation, Span
from causelink.spans.reading import interpret
from causelink.training.parsing import open_parser
from causelink.training.parsing.cache import cached_parses
from causelink.training.parsing.parse import ROOT, Parse

# Verbs that say that something came about, and not what it was.
_ONLY_LINKS = re.compile(
    "account|allow|aris|aros|associat|attribut|be(en)?$|is$|are$|was$|were$|blam|bring|brought|"
    "caus|came|com(e|ing)|contribut|creat|dr[io]v|elicit|enabl|explain|facilitat|follow|forc|"
    "foster|fuel|g[ai]v|generat|help|ignit|induc|lead|led|leav|left|let|link|made|mak|mean|"
    "precipitat|produc|promot|prompt|provok|put|reflect|relat|requir|result|sen[dt]|set|spark|"
    "spur|start|stem|trac|trigger|unleash|yield",
    re.IGNORECASE,
)


def with_head_events(documents: Sequence[AnnotatedDocument]) -> list[AnnotatedDocument]:
    """Every verb and common noun becomes a mention, so that being one does not give a link away."""
    parses = cached_parses(open_parser("spacy"), [document.text for document in documents])
    return list(map(convert, documents, parses))


def convert(document: AnnotatedDocument, parse: Parse) -> AnnotatedDocument:
    """Other pairs across the two spans are unknown. An event link has no stance, so a relation
    that is denied, or that prevents its effect, links nothing.
    """
    words = {n: (word.start, word.end) for n, word in enumerate(parse) if _is_content(parse, n)}
    links: list[Pair] = []
    across: list[Pair] = []
    for relation in interpret(document.text, document.relations):
        if _links_nothing(relation):
            continue
        causes, effects = _inside(parse, relation.cause), _inside(parse, relation.effect)
        across += product(causes, effects)
        cause, effect = _head(parse, causes), _head(parse, effects)
        if effect is not None and _names_the_change(document.text, parse, effect, relation):
            effect = parse[effect].head
        if cause is not None and effect is not None and cause != effect:
            links.append((cause, effect))
            words |= {n: (parse[n].start, parse[n].end) for n in (cause, effect)}
    events, labels = event_labels(words, links)
    index = {n: events.index(word) for n, word in words.items()}
    pairs = [(index[min(pair)], index[max(pair)]) for pair in across if {*pair} <= index.keys()]
    unknown = frozenset(pair for pair in pairs if not labels.linked(*pair))
    verbs = frozenset(index[n] for n in words if parse[n].tag.startswith("VB"))
    labels = replace(labels, unknown=unknown, marks="linked", doubtful=verbs)
    return replace(document, events=events, event_labels=labels)


def has_denial(document: AnnotatedDocument) -> bool:
    """Whether one of its relations is denied, or prevents its effect."""
    return any(map(_links_nothing, interpret(document.text, document.relations)))


def _links_nothing(relation: Relation) -> bool:
    return relation.stance == "denied" or relation.polarity == "prevents"


def _names_the_change(text: str, parse: Parse, effect: int, relation: Relation) -> bool:
    """In "the blast killed two", the event is the signal's verb and not its object."""
    if parse[effect].head == ROOT or not relation.signal or not parse[effect].tag.startswith("NN"):
        return False
    verb = parse[parse[effect].head]
    in_signal = relation.signal.start <= verb.start < relation.signal.end
    only_links = _ONLY_LINKS.match(text[verb.start : verb.end])
    return in_signal and verb.tag.startswith("VB") and not only_links


def _is_content(parse: Parse, n: int) -> bool:
    """A main verb, or a common noun that does not qualify the next noun."""
    word = parse[n]
    kind = "VB" if word.tag.startswith("VB") else "NN" if word.tag in ("NN", "NNS") else None
    leans = n < word.head <= n + 3 and parse[word.head].tag.startswith(kind or "")
    return bool(kind) and not leans


def _inside(parse: Parse, span: Span) -> list[int]:
    return [n for n, word in enumerate(parse) if span.start <= word.start < span.end]


def _head(parse: Parse, inside: Sequence[int]) -> int | None:
    """The noun or verb nearest to the root. A verb wins a tie, as in "forced [it to close]"."""

    def depth(n: int) -> int:
        steps = 0
        while n != ROOT:
            n, steps = parse[n].head, steps + 1
        return steps

    options = [n for n in inside if parse[n].tag.startswith(("NN", "VB"))]
    return min(options, key=lambda n: (depth(n), parse[n].tag[0] != "V"), default=None)
