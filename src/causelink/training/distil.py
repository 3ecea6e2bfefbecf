"""Distillation: a teacher labels unlabelled text, and a student trains on that."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from fnmatch import fnmatch
from functools import cache
from pathlib import Path
from typing import Any

import torch

from causelink.corpora.splits import NearCopies
from causelink.document import AnnotatedDocument, Document, EventLabels
from causelink.errors import InputError
from causelink.extractor import Extractor
from causelink.models.folder import CONFIG, file_sha256
from causelink.models.loading import model_folder, named_from
from causelink.readers.inputs import ReadOptions, expand, read_source
from causelink.result import Relation, Result, Span
from causelink.training.cache import cached
from causelink.training.passages import cut_up
from causelink.training.precision import precision, training_precision
from causelink.training.recipe import Recipe

log = logging.getLogger(__name__)

# A student learns the teacher's scores, its doubts included.
LOWEST_SCORE = {"spans": 0.15, "events": 0.04}


def read_unlabelled(path: Path, leave_out: Sequence[str]) -> Iterator[Document]:
    """Anything that `extract` reads, but for files whose names match one of the patterns."""
    for source in expand([str(path)]):
        if isinstance(source, InputError):
            raise source
        if not any(fnmatch(Path(source).name, pattern) for pattern in leave_out):
            for document in read_source(source, ReadOptions()):
                if isinstance(document, InputError):
                    raise document
                yield document


def new_passages(
    documents: Iterable[Document], held_out: Iterable[Document]
) -> list[AnnotatedDocument]:
    """Passages without labels, less those that nearly repeat held-out text or each other."""
    forbidden, seen = NearCopies(document.text for document in held_out), NearCopies([])
    passages = [p for d in documents for p in cut_up(AnnotatedDocument(id=d.id, text=d.text))]
    allowed = [p for p in passages if p.text.strip() and not forbidden.in_a_sentence(p.text)]
    kept = []
    for passage in allowed:
        if not seen.in_whole(passage.text):
            seen.add(passage.text)
            kept.append(passage)
    log.info(
        "%d unlabelled passages: %d dropped as near held-out text, %d as near each other",
        *(len(passages), len(passages) - len(allowed), len(allowed) - len(kept)),
    )
    return kept


def taught(
    passages: Sequence[AnnotatedDocument], teacher: str, base: Path, *, recipe: Recipe, domain: str
) -> list[AnnotatedDocument]:
    task, cpu = recipe.task, torch.device("cpu")
    model, threshold = named_from(teacher, base), LOWEST_SCORE[task]
    load = cache(lambda: Extractor(model, domain=domain, threshold=threshold, tasks=[task]))

    def label(texts: list[str]) -> list[Any]:
        log.info("The teacher labels %d passages", len(texts))
        extractor = load()
        with training_precision(recipe.training, cpu):
            return list(map(_offsets, extractor.pipe(texts)))

    config = file_sha256(model_folder(model, task) / CONFIG)
    identity = config, domain, threshold, precision(recipe.training, cpu)
    found = cached(label, identity, [passage.text for passage in passages])
    return [_labelled(p, task, **labels) for p, labels in zip(passages, found, strict=True)]


def _offsets(result: Result) -> dict[str, Any]:
    return {
        "relations": [
            [r.score, *(span and (span.start, span.end) for span in (r.cause, r.effect, r.signal))]
            for r in result.relations
        ],
        "events": [(event.start, event.end) for event in result.events],
        "links": [(link.cause, link.effect, link.score) for link in result.event_links],
    }


def _labelled(
    passage: AnnotatedDocument, task: str, *, relations: Any, events: Any, links: Any
) -> AnnotatedDocument:
    if task == "events":
        scores = {(cause, effect): score for cause, effect, score in links}
        labels = EventLabels(links=frozenset(scores), scores=scores)
        return replace(passage, events=tuple(map(tuple, events)), event_labels=labels)
    found = tuple(
        Relation(
            cause=Span.of(passage.text, *cause),
            effect=Span.of(passage.text, *effect),
            signal=signal and Span.of(passage.text, *signal),
            score=score,
        )
        for score, cause, effect, signal in relations
    )
    return replace(passage, relations=found, marks_signals=True)
