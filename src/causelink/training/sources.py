"""Load a recipe's data, and keep what is held out away from training."""

import hashlib
import logging
import math
import os
import random
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from string import Template

from causelink.corpora.catalogue import Splits, data_root, find_corpus, split_documents
from causelink.corpora.formats import labelled_files, read_labelled, report_unusable
from causelink.corpora.records import read_standoff
from causelink.corpora.restyle import with_fincausal_extent
from causelink.corpora.splits import HeldOut
from causelink.document import AnnotatedDocument
from causelink.errors import SetupError
from causelink.event_evaluation import stored_links
from causelink.scoring.events import labels_of
from causelink.scoring.overlap import count_gold
from causelink.training.distil import new_passages, read_unlabelled, taught
from causelink.training.folds import fold_splits
from causelink.training.head_events import with_head_events
from causelink.training.passages import cut_up
from causelink.training.protocols import protocol_splits
from causelink.training.recipe import Recipe, Source

log = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class Dataset:
    name: str
    domain: str
    source: Source
    train: list[AnnotatedDocument]
    validation: list[AnnotatedDocument]
    test: list[AnnotatedDocument]
    """The test fold. Without folds it is empty, as only `evaluate` scores a corpus's test split."""


def load_datasets(recipe: Recipe, base: Path) -> list[Dataset]:
    """Paths in the recipe are relative to `base`.

    A training text is dropped if it shares a sentence with a validation or test text of any source.
    """
    folds = recipe.folds
    loaded = [
        (source, _unlabelled(source, base))
        if source.teacher
        else (source, _for_task(recipe, source, _splits(source, base, recipe.task)))
        for source in recipe.data
    ]
    folded = 0 if not folds else len(loaded) if recipe.task == "spans" else 1
    for n, (source, splits) in enumerate(loaded[:folded]):
        loaded[n] = source, _folded(recipe, source, splits)
    # These two repeat a paper's split, with all that it leaves on both sides.
    as_published = recipe.leaks_labels or (folds and folds.by == "row")
    unseen = [
        document
        for source, splits in loaded
        if not as_published
        for document in splits["test"] + (splits["validation"] if source.validate else [])
    ]
    held_out = HeldOut(unseen)
    datasets: list[Dataset] = []
    for source, splits in loaded:
        default = find_corpus(source.corpus).domain if source.corpus else "general"
        domain = source.domain or default
        name = f"{source.corpus or Path(source.path or '').stem} ({domain})"
        test = splits["test"] if len(datasets) < folded else []
        report_unusable(name, splits["train"] + splits["validation"] + test)
        offered = new_passages(splits["train"], unseen) if source.teacher else splits["train"]
        allowed = [document for document in offered if not held_out.overlaps(document)]
        train = _some(allowed, source.share, recipe.seed)
        if source.teacher:
            train = taught(train, source.teacher, base, recipe=recipe, domain=domain)
        dataset = Dataset(
            name=name,
            domain=domain,
            source=source,
            train=train,
            validation=splits["validation"] if source.validate and not source.teacher else [],
            test=test,
        )
        log.info(
            "%s: %d texts to train on, %d to validate on, %d dropped for repeating held-out text",
            name,
            len(dataset.train),
            len(dataset.validation),
            len(offered) - len(allowed),
        )
        if any(other.name == name for other in datasets):
            dataset = replace(dataset, name=f"{name} #{len(datasets) + 1}")
        datasets.append(dataset)
    # All but the tagger set their thresholds on validation data.
    for part in ("train",) if recipe.method == "dependency_tagger" else ("train", "validation"):
        if not any(is_causal(d) for dataset in datasets for d in getattr(dataset, part)):
            raise SetupError(
                f"The recipe '{recipe.name}' has no relation in its {part} split. "
                "Add labelled texts, or change a source's 'validation' share."
            )
    return datasets


def fingerprint(datasets: list[Dataset]) -> str:
    """Changes whenever a text, a label or a split does."""
    digest = hashlib.sha256()
    for dataset in datasets:
        for documents in (dataset.train, dataset.validation):
            labels = [
                (d.text, [(r.cause, r.effect, r.signal) for r in d.relations]) for d in documents
            ]
            digest.update(ascii(labels).encode())
            for document in documents:
                if document.event_labels:
                    digest.update(ascii((document.events, stored_links(document))).encode())
    return digest.hexdigest()[:16]


def is_causal(document: AnnotatedDocument) -> bool:
    return bool(document.event_labels.links if document.event_labels else document.relations)


def _for_task(recipe: Recipe, source: Source, splits: Splits) -> Splits:
    """Only the labels that the recipe's method learns from."""
    if recipe.task == "spans":
        if source.corpus and find_corpus(source.corpus).task != "spans":
            raise SetupError(f"{source.corpus} has no spans for a {recipe.method}. Leave it out.")
        return {n: [replace(d, event_labels=None) for d in part] for n, part in splits.items()}
    if not any(d.events for part in splits.values() for d in part):
        splits = {name: with_head_events(part) for name, part in splits.items()}

    def scoped(document: AnnotatedDocument) -> AnnotatedDocument:
        labels = labels_of(document)
        within = labels.within_sentence or source.within_sentence
        return replace(document, event_labels=replace(labels, within_sentence=within))

    return {name: list(map(scoped, part)) for name, part in splits.items()}


def _folded(recipe: Recipe, source: Source, splits: Splits) -> Splits:
    assert recipe.folds
    if recipe.task == "spans":
        return fold_splits([*chain(*splits.values())], recipe.folds, recipe.seed)
    if source.corpus and find_corpus(source.corpus).validation_groups:
        return protocol_splits(splits["train"], splits["validation"], recipe.folds, recipe.seed)
    return protocol_splits([*chain(*splits.values())], [], recipe.folds, recipe.seed)


def _some(documents: list[AnnotatedDocument], share: float, seed: int) -> list[AnnotatedDocument]:
    """A smaller share is part of every larger one."""
    order = random.Random(seed).sample(range(len(documents)), len(documents))
    return [documents[n] for n in sorted(order[: math.ceil(share * len(documents))])]


def _resolve(path: str, base: Path) -> Path:
    expanded = Template(path).safe_substitute(os.environ, CAUSELINK_DATA=data_root().resolve())
    return base / Path(expanded).expanduser()


def _unlabelled(source: Source, base: Path) -> Splits:
    """A corpus keeps its splits, so that what it holds out stays held out."""
    if source.corpus:
        return find_corpus(source.corpus).load()
    documents = read_unlabelled(_resolve(source.path or "", base), source.leave_out)
    train = [AnnotatedDocument(id=document.id, text=document.text) for document in documents]
    return {"train": train, "validation": [], "test": []}


def _splits(source: Source, base: Path, task: str) -> Splits:
    if source.corpus:
        splits = find_corpus(source.corpus).load()
    else:
        path = _resolve(source.path or "", base)
        if source.texts:
            texts = _resolve(source.texts, base)
            documents = list(read_standoff(labelled_files(path, ".jsonl"), texts))
        else:
            documents = read_labelled(path, source.format)
        share = 0.1 if source.validation is None else source.validation
        splits = split_documents(documents, 0, share)
        too_few = not all(count_gold(splits[part]) for part in ("train", "validation"))
        if task == "spans" and 0 < share < 1 and too_few:
            passages = [passage for document in documents for passage in cut_up(document)]
            if len(passages) > len(documents):
                log.warning(
                    "%s has too few documents to set some aside, so validation takes passages "
                    "from them. Its scores will run high.",
                    path,
                )
                splits = split_documents(passages, 0, share)
    if source.fincausal_extent:
        return {name: list(with_fincausal_extent(part)) for name, part in splits.items()}
    return splits
