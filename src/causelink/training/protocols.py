"""Cross-validation folds of event corpora. See docs/events.md."""

import random
from collections.abc import Sequence
from dataclasses import replace

from causelink.corpora.catalogue import Splits
from causelink.corpora.splits import group_of
from causelink.document import AnnotatedDocument
from causelink.errors import SetupError
from causelink.event_evaluation import labelled_pairs
from causelink.scoring.events import labels_of
from causelink.training.recipe import Folds


def protocol_splits(
    documents: Sequence[AnnotatedDocument],
    validation: Sequence[AnnotatedDocument],
    folds: Folds,
    seed: int,
) -> Splits:
    """One fold is the test split. Without `validation`, some of the others are set aside."""
    rng = random.Random(seed)
    if folds.protocol == "topics":
        names = sorted(set(map(group_of, documents)), key=lambda name: (len(name), name))
        groups = [[d for d in documents if group_of(d) == name] for name in names]
    else:
        groups = [[document] for document in rng.sample(documents, len(documents))]
    if len(groups) < folds.count:
        raise SetupError(f"{len(groups)} topics or documents cannot fill {folds.count} folds.")
    start, end = (len(groups) * n // folds.count for n in (folds.fold, folds.fold + 1))
    end *= folds.count > 1
    rest = groups[:start] + groups[end:]
    aside = 0 if validation else round(folds.validation * len(rest))
    rng.shuffle(rest)
    parts = {
        "train": rest[aside:],
        "validation": [list(validation), *rest[:aside]],
        "test": groups[start:end],
    }
    shown = in_code_order if folds.protocol == "iccl-code" else lambda document: document
    return {name: [shown(d) for group in part for d in group] for name, part in parts.items()}


def in_code_order(document: AnnotatedDocument) -> AnnotatedDocument:
    """ICCL's public code orders an unlinked pair as the file lists it, and a linked one as the
    text does. So a pair that it shows in reverse is never linked: the order reveals the label.
    """
    labels = labels_of(document)
    if len(labels.listing) != len(document.events or ()):
        raise SetupError("The protocol 'iccl-code' is for EventStoryLine. Use 'documents'.")
    swapped = frozenset(
        (a, b)
        for a, b in labelled_pairs(document)
        if labels.listing[a] > labels.listing[b] and not labels.linked(a, b)
    )
    return replace(document, event_labels=replace(labels, swapped=swapped))
