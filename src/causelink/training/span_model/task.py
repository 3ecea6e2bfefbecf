"""The span model as a task for the shared loop."""

import logging
import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch

from causelink.document import AnnotatedDocument
from causelink.evaluation import row_counts, score_answers
from causelink.models.folder import ModelConfig
from causelink.models.loading import load_model
from causelink.settings import parse_settings
from causelink.spans.encode import ENDS_WORD, STARTS_WORD
from causelink.training.adapters import described
from causelink.training.batching import epoch_batches
from causelink.training.files import save_torch_folder
from causelink.training.loop import Batch
from causelink.training.pretrained import mask_id
from causelink.training.recipe import Recipe
from causelink.training.sources import Dataset
from causelink.training.span_model.augment import join_some, vary, vary_ending
from causelink.training.span_model.backend import torch_finder
from causelink.training.span_model.start import SpanSettings, starting_point
from causelink.training.span_model.targets import Example, collate, make_examples, span_loss
from causelink.training.span_model.tuning import tune

log = logging.getLogger(__name__)


class SpanTask:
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
        self._settings = settings = parse_settings(
            SpanSettings, recipe.model, f"Recipe '{recipe.name}': model"
        )
        self._datasets, self._folder = datasets, folder
        self._schedule = recipe.training
        start = starting_point(settings, list(dict.fromkeys(d.domain for d in datasets)), base)
        self.network, self._encoder = start.network, start.encoder
        self._indexes = {name: domain.index for name, domain in start.domains.items()}
        self._mask_id = mask_id(self._encoder.tokenizer)
        # A domain without validation data has no tuned threshold, so it serves training only.
        offered = start.tuned | {dataset.domain for dataset in datasets if dataset.validation}
        self._config = ModelConfig(
            name=recipe.name,
            backend="torch",
            window_tokens=self._encoder.window_tokens,
            max_tokens=self._encoder.max_tokens,
            domains={name: domain for name, domain in start.domains.items() if name in offered},
            network={
                **described(self.network.encoder),
                "domains": len(self.network.domain),
                "screen_layers": self.network.screen_layers,
            },
            training=origin,
        )
        self.lost: list[str] = []
        self._report_lost_labels()

    def batches(self, rng: random.Random) -> list[Batch]:
        examples = [e for dataset in self._datasets for e in self._examples(dataset, rng)]
        groups = epoch_batches([len(example.window) for example in examples], self._schedule, rng)
        return [collate([examples[n] for n in group]) for group in groups]

    def loss(self, batch: Batch) -> torch.Tensor:
        whole_word = batch["features"][..., STARTS_WORD] * batch["features"][..., ENDS_WORD]
        hidden = torch.rand_like(whole_word) < whole_word * self._settings.word_dropout
        return span_loss(
            self.network, batch | {"ids": batch["ids"].masked_fill(hidden, self._mask_id)}
        )

    def validate(self) -> dict[str, Any]:
        find = torch_finder(self.network, self._encoder)
        domains, figures = tune(find, self._config.domains, self._datasets)
        self._config = replace(self._config, domains=domains)
        return figures

    def save_best(self) -> None:
        save_torch_folder(self._folder, self.network, self._encoder.tokenizer, self._config)

    def test(self) -> dict[str, Any]:
        model = load_model(self._folder)
        gold = [document for dataset in self._datasets for document in dataset.test]
        answers = [
            answer
            for d in self._datasets
            if d.test
            for answer in model.find.answer(
                [document.text for document in d.test], row_counts(d.test), model.domain(d.domain)
            )
        ]
        return {"test": {"default": score_answers(gold, answers)}}

    def _examples(self, dataset: Dataset, rng: random.Random) -> Iterator[Example]:
        source, index = dataset.source, self._indexes[dataset.domain]
        drawn: list[AnnotatedDocument] = []
        for document in dataset.train:
            weight = source.weight * (1 if document.relations else source.negatives)
            drawn += [document] * (int(weight) + (rng.random() < weight % 1))
        rng.shuffle(drawn)
        max_words = self._encoder.window_tokens * 3 // 4
        for document in join_some([vary(d, rng) for d in drawn], source.join, rng, max_words):
            varied = vary_ending(document, rng)
            yield from make_examples(varied, self._encoder, index, soft=bool(source.teacher))[0]

    def _report_lost_labels(self) -> None:
        for dataset in self._datasets:
            lost = {d.id: n for d in dataset.train if (n := make_examples(d, self._encoder, 0)[1])}
            self.lost += [f"{name}: {count} cannot be learnt" for name, count in lost.items()]
            if lost:
                log.warning(
                    "%s: %d relations cannot be learnt, because their spans overlap or no window "
                    "holds both (first in %s).",
                    dataset.name,
                    sum(lost.values()),
                    next(iter(lost)),
                )
