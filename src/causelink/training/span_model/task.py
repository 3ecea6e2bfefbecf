"""The span model as a task for the shared loop."""

import logging
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import save_model

from causelink.document import AnnotatedDocument
from causelink.errors import SetupError
from causelink.models.folder import TOKENIZER, WEIGHTS, ModelConfig, write_config
from causelink.settings import check_range, parse_settings
from causelink.spans.encode import ENDS_WORD, STARTS_WORD, WindowEncoder, batches_by_length
from causelink.spans.finder import Domain, SpanFinder
from causelink.training.files import replacing_folder
from causelink.training.loop import Batch
from causelink.training.pretrained import load_pretrained
from causelink.training.recipe import Recipe
from causelink.training.sources import Dataset
from causelink.training.span_model.augment import join_some, vary, vary_ending
from causelink.training.span_model.backend import TorchBackend
from causelink.training.span_model.network import SpanNetwork
from causelink.training.span_model.targets import Example, collate, make_examples, span_loss
from causelink.training.span_model.tuning import tune

log = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class SpanSettings:
    encoder: str
    layers: int | None = None
    window_tokens: int = 160
    max_tokens: int = 320
    dropout: float = 0.1
    word_dropout: float = 0.05

    def __post_init__(self) -> None:
        check_range(self, 1, 100, "layers")
        check_range(self, 8, 8190, "max_tokens")
        check_range(self, 8, self.max_tokens, "window_tokens")
        check_range(self, 0, 0.9, "dropout", "word_dropout")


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
        encoder, tokenizer = load_pretrained(
            settings.encoder, base, layers=settings.layers, dropout=settings.dropout
        )
        longest = encoder.config.max_position_embeddings - 4  # markers, and RoBERTa's offset
        if settings.max_tokens > longest:
            raise SetupError(
                f"max_tokens is {settings.max_tokens}, but {settings.encoder} reads at most "
                f"{longest}. Lower it in the recipe."
            )
        self._mask_id = tokenizer.mask_token_id or tokenizer.unk_token_id or 0
        self._encoder = WindowEncoder(
            tokenizer.backend_tokenizer,
            window_tokens=settings.window_tokens,
            max_tokens=settings.max_tokens,
        )
        names = list(dict.fromkeys(dataset.domain for dataset in datasets))
        self._indexes = {name: index for index, name in enumerate(names)}
        self.network = SpanNetwork(encoder, len(names))
        architecture = encoder.config.to_dict()
        architecture.pop("_name_or_path", None)
        self._config = ModelConfig(
            name=recipe.name,
            backend="torch",
            window_tokens=settings.window_tokens,
            max_tokens=settings.max_tokens,
            # A domain without validation data has no tuned threshold, so it serves training only.
            domains={
                d.domain: Domain(index=self._indexes[d.domain]) for d in datasets if d.validation
            },
            network={"encoder": architecture, "domains": len(names)},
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
        max_words = self._settings.window_tokens * 3 // 4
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
