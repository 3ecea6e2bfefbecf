"""The span model as a task for the shared loop."""

import logging
import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import save_model

from causelink.document import AnnotatedDocument
from causelink.models.folder import TOKENIZER, WEIGHTS, ModelConfig, write_config
from causelink.settings import parse_settings
from causelink.spans.encode import ENDS_WORD, STARTS_WORD, batches_by_length
from causelink.spans.finder import SpanFinder
from causelink.training.files import replacing_folder
from causelink.training.loop import Batch
from causelink.training.recipe import Recipe
from causelink.training.sources import Dataset
from causelink.training.span_model.augment import join_some, vary, vary_ending
from causelink.training.span_model.backend import TorchBackend
from causelink.training.span_model.start import SpanSettings, starting_point
from causelink.training.span_model.targets import Example, collate, make_examples, span_loss
from causelink.training.span_model.tuning import tune

log = logging.getLogger(__name__)

MASK_TOKENS = ("[MASK]", "<mask>", "[UNK]", "<unk>")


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
        self._batch_tokens = recipe.training.batch_tokens
        start = starting_point(settings, list(dict.fromkeys(d.domain for d in datasets)), base)
        self.network, self._encoder = start.network, start.encoder
        self._indexes = {name: domain.index for name, domain in start.domains.items()}
        self._mask_id = next(filter(None, map(self._encoder.tokenizer.token_to_id, MASK_TOKENS)), 0)
        architecture = self.network.encoder.config.to_dict()
        architecture.pop("_name_or_path", None)
        # A domain without validation data has no tuned threshold, so it serves training only.
        offered = start.tuned | {dataset.domain for dataset in datasets if dataset.validation}
        self._config = ModelConfig(
            name=recipe.name,
            backend="torch",
            window_tokens=self._encoder.window_tokens,
            max_tokens=self._encoder.max_tokens,
            domains={name: domain for name, domain in start.domains.items() if name in offered},
            network={"encoder": architecture, "domains": len(self.network.domain)},
            training=origin,
        )
        self._report_lost_labels()

    def batches(self, rng: random.Random) -> list[Batch]:
        examples = [e for dataset in self._datasets for e in self._examples(dataset, rng)]
        # Jitter, so that batches differ between epochs while padding stays small.
        lengths = [len(example.window) * rng.uniform(1, 1.1) for example in examples]
        groups = list(batches_by_length(lengths, self._batch_tokens))
        rng.shuffle(groups)
        return [collate([examples[n] for n in group]) for group in groups]

    def loss(self, batch: Batch) -> torch.Tensor:
        whole_word = batch["features"][..., STARTS_WORD] * batch["features"][..., ENDS_WORD]
        hidden = torch.rand_like(whole_word) < whole_word * self._settings.word_dropout
        return span_loss(
            self.network, batch | {"ids": batch["ids"].masked_fill(hidden, self._mask_id)}
        )

    def validate(self) -> dict[str, Any]:
        find = SpanFinder(self._encoder, TorchBackend(self.network))
        domains, figures = tune(find, self._config.domains, self._datasets)
        self._config = replace(self._config, domains=domains)
        return figures

    def save_best(self) -> None:
        with replacing_folder(self._folder) as folder:
            save_model(self.network, str(folder / WEIGHTS["torch"]))
            self._encoder.tokenizer.save(str(folder / TOKENIZER), pretty=False)
            write_config(folder, self._config)

    def _examples(self, dataset: Dataset, rng: random.Random) -> Iterator[Example]:
        source = dataset.source
        drawn: list[AnnotatedDocument] = []
        for document in dataset.train:
            weight = source.weight * (1 if document.relations else source.negatives)
            drawn += [document] * (int(weight) + (rng.random() < weight % 1))
        rng.shuffle(drawn)
        max_words = self._encoder.window_tokens * 3 // 4
        for document in join_some([vary(d, rng) for d in drawn], source.join, rng, max_words):
            varied = vary_ending(document, rng)
            yield from make_examples(varied, self._encoder, self._indexes[dataset.domain])[0]

    def _report_lost_labels(self) -> None:
        for dataset in self._datasets:
            lost = {d.id: n for d in dataset.train if (n := make_examples(d, self._encoder, 0)[1])}
            if lost:
                log.warning(
                    "%s: %d relations cannot be learnt, because their spans overlap or no window "
                    "holds both (first in %s).",
                    dataset.name,
                    sum(lost.values()),
                    next(iter(lost)),
                )
