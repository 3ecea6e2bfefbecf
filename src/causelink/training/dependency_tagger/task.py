"""The tagger as a task for the shared loop."""

import logging
import random
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any

import torch
from torch.nn import functional as F

from causelink.document import AnnotatedDocument
from causelink.errors import SetupError
from causelink.evaluation import gold_rows, row_counts, score_answers
from causelink.models.folder import ModelConfig, read_config
from causelink.settings import parse_settings
from causelink.spans.encode import Array
from causelink.training.batching import epoch_batches
from causelink.training.dependency_tagger.features import Encoded, TextEncoder, collate
from causelink.training.dependency_tagger.finder import load_tagger
from causelink.training.dependency_tagger.labels import bio_labels, count_transitions
from causelink.training.dependency_tagger.network import TaggerNetwork
from causelink.training.dependency_tagger.settings import TaggerSettings
from causelink.training.dependency_tagger.tagger import Tagger
from causelink.training.files import save_torch_folder
from causelink.training.loop import Batch
from causelink.training.parsing import open_parser
from causelink.training.parsing.cache import cached_parses
from causelink.training.pretrained import architecture, check_length, load_pretrained
from causelink.training.recipe import Recipe
from causelink.training.sources import Dataset

log = logging.getLogger(__name__)

UNSCORED = -100


class TaggerTask:
    def __init__(
        self,
        recipe: Recipe,
        datasets: Sequence[Dataset],
        *,
        base: Path,
        folder: Path,
        origin: dict[str, Any],
    ) -> None:
        """The best weights go to the model folder `folder`, with `origin` in its config."""
        settings = parse_settings(TaggerSettings, recipe.model, f"Recipe '{recipe.name}': model")
        if settings.parser.lower().endswith(".conllu"):
            settings = replace(settings, parser=str(base / settings.parser))
        self._schedule, self._folder = recipe.training, folder
        self._datasets = datasets
        encoder, tokenizer = load_pretrained(
            settings.encoder, base, layers=settings.layers, dropout=settings.dropout
        )
        check_length(encoder, settings.max_tokens)
        self.network = TaggerNetwork(encoder, settings)
        self._tagger = Tagger(
            self.network,
            TextEncoder(tokenizer.backend_tokenizer, settings),
            partial(cached_parses, open_parser(settings.parser)) if settings.needs_parses else None,
        )
        self._config = ModelConfig(
            name=recipe.name,
            method=recipe.method,
            backend="torch",
            window_tokens=settings.max_tokens,
            max_tokens=settings.max_tokens,
            domains={},
            network={"encoder": architecture(encoder), "settings": asdict(settings)},
            training=origin,
        )
        self.lost: list[str] = []
        self._examples = [
            (dataset.source.weight, *example)
            for dataset in datasets
            for example in self._labelled(dataset.train)
        ]
        if not self._examples:
            raise SetupError("No relation fits in max_tokens. Raise it, or label shorter texts.")
        for dataset in datasets:  # these rows are scored all the same
            list(self._labelled(dataset.validation + dataset.test))
        if self.lost:
            log.warning("%d relations are out of reach: %s.", len(self.lost), "; ".join(self.lost))
        transitions = count_transitions(labels for *_, labels in self._examples)
        self.network.transitions.copy_(torch.from_numpy(transitions))

    def batches(self, rng: random.Random) -> list[Batch]:
        drawn = [
            (encoded, labels)
            for weight, encoded, labels in self._examples
            for _ in range(int(weight) + (rng.random() < weight % 1))
        ]
        groups = epoch_batches([len(encoded) for encoded, _ in drawn], self._schedule, rng)
        return [_with_labels([drawn[n] for n in group]) for group in groups]

    def loss(self, batch: Batch) -> torch.Tensor:
        logits = self.network(batch["ids"], batch["present"], batch["tags"], batch["edges"])
        return F.cross_entropy(logits.transpose(1, 2), batch["labels"], ignore_index=UNSCORED)

    def validate(self) -> dict[str, Any]:
        """The score is the mean of token F1 and exact match."""
        figures = {
            dataset.name: _scores(self._tagger, dataset.validation)
            for dataset in self._datasets
            if any(document.relations for document in dataset.validation)
        }
        means = [(scores["f1"] + scores["exact_match"]) / 2 for scores in figures.values()]
        return {"score": fmean(means), "datasets": figures} if figures else {}

    def save_best(self) -> None:
        save_torch_folder(self._folder, self.network, self._tagger.encoder.tokenizer, self._config)

    def test(self) -> dict[str, Any]:
        tagger = load_tagger(self._folder, read_config(self._folder))
        tagger.network.to(self.network.transitions.device)
        documents = [document for dataset in self._datasets for document in dataset.test]
        plain = _scores(tagger, documents, use_viterbi=False)
        return {"test": {"default": _scores(tagger, documents), "without Viterbi": plain}}

    def _labelled(self, documents: Sequence[AnnotatedDocument]) -> Iterator[tuple[Encoded, Array]]:
        """An example for each relation. Those that cannot be labelled are noted in `lost`."""
        inputs = self._tagger.encode([d.text for d in documents], row_counts(documents))
        for document, encoded in zip(documents, inputs, strict=True):
            for row, relation in gold_rows(document):
                text, (cause, effect) = encoded[row.position], (relation.cause, relation.effect)
                if not len(text.offsets) or (
                    text.cut and max(cause.end, effect.end) > text.offsets[-1, 1]
                ):
                    self.lost.append(f"row {row.index}: a span lies past max_tokens")
                elif cause.start < effect.end and effect.start < cause.end:
                    self.lost.append(f"row {row.index}: its cause and effect overlap")
                else:
                    yield text, bio_labels(text.offsets, relation)


def _with_labels(examples: Sequence[tuple[Encoded, Array]]) -> Batch:
    batch = collate([encoded for encoded, _ in examples])
    batch["labels"] = torch.full_like(batch["ids"], UNSCORED)
    for row, (encoded, labels) in enumerate(examples):
        batch["labels"][row, encoded.text] = torch.from_numpy(labels)
    return batch


def _scores(
    tagger: Tagger, documents: Sequence[AnnotatedDocument], *, use_viterbi: bool = True
) -> dict[str, float]:
    texts = [document.text for document in documents]
    inputs = tagger.encode(texts, row_counts(documents))
    return score_answers(documents, tagger.answer(texts, inputs, use_viterbi=use_viterbi))
