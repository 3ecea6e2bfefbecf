"""Run an event model on labelled documents, and score it."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from pathlib import Path

from causelink.document import AnnotatedDocument, Pair
from causelink.evaluation import matching_records
from causelink.events.linker import Candidates, EventText, Linker
from causelink.scoring.events import Link, count_links, f1, labels_of, link_scores, sentence_finder
from causelink.spans.finder import Domain


def event_text(document: AnnotatedDocument) -> EventText:
    """The model's input when the mentions are given."""
    labels = labels_of(document)
    return EventText(
        text=document.text,
        events=document.events or (),
        sentences=labels.sentences,
        within_sentence=labels.within_sentence,
        swapped=labels.swapped,
    )


def labelled_pairs(document: AnnotatedDocument) -> Iterator[Pair]:
    """Every pair that counts, the earlier event first."""
    labels = labels_of(document)
    sentences = list(map(sentence_finder(document), document.events or ()))
    for a, b in combinations(range(len(sentences)), 2):
        in_scope = sentences[a] == sentences[b] or not labels.within_sentence
        if in_scope and (a, b) not in labels.unknown:
            yield a, b


def every_link(document: AnnotatedDocument) -> list[Link]:
    """The answer "causal" for every pair, from the earlier event to the later."""
    events = document.events or ()
    return [(events[a], events[b]) for a, b in labelled_pairs(document)]


def score_candidates(
    documents: Sequence[AnnotatedDocument], found: Sequence[Candidates], domain: Domain
) -> dict[str, float]:
    def links(candidates: Candidates) -> list[Link]:
        events = candidates.events
        return [(events[link.cause], events[link.effect]) for link in candidates.links(domain)]

    return link_scores(list(map(count_links, documents, map(links, found))))


def score_linker(
    documents: Sequence[AnnotatedDocument],
    link: Linker,
    domain: Domain,
    *,
    detect: bool = False,
    advance: Callable[[float], None] | None = None,
) -> dict[str, float]:
    """With `detect`, the model gets the bare text, and a mention must match exactly."""
    texts = [EventText(text=d.text) if detect else event_text(d) for d in documents]
    found = link(texts, domain, advance)
    scores = score_candidates(documents, found, domain)
    if detect:
        gold = {(n, event) for n, d in enumerate(documents) for event in d.events or ()}
        given = {(n, event) for n, candidates in enumerate(found) for event in candidates.events}
        scores["mention_f1"] = float(f1(len(gold & given), len(given), len(gold)))
    return scores


def score_predictions(documents: Sequence[AnnotatedDocument], path: Path) -> dict[str, float]:
    predicted = map(stored_links, matching_records(path, documents))
    return link_scores(list(map(count_links, documents, predicted)))


def stored_links(document: AnnotatedDocument) -> list[Link]:
    events = document.events or ()
    return [(events[cause], events[effect]) for cause, effect in sorted(labels_of(document).links)]
