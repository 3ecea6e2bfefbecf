"""The event model as a task for the shared loop."""

import logging
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import torch

from causelink.event_evaluation import score_linker
from causelink.events.linker import Candidates, EventText, Linker
from causelink.models.folder import read_config
from causelink.scoring.events import GOLD, count_links
from causelink.settings import parse_settings
from causelink.spans.finder import Domain
from causelink.training.event_model.backend import load_network, torch_finder
from causelink.training.event_model.examples import Example, make_examples, with_masked_events
from causelink.training.event_model.losses import EventLoss
from causelink.training.event_model.settings import EventSettings
from causelink.training.event_model.start import starting_point
from causelink.training.event_tuning import always_causal, tune
from causelink.training.files import save_torch_folder
from causelink.training.head_events import has_denial
from causelink.training.loop import Batch
from causelink.training.pretrained import mask_id
from causelink.training.recipe import Recipe
from causelink.training.sources import Dataset

log = logging.getLogger(__name__)


class EventTask:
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
        settings = parse_settings(EventSettings, recipe.model, f"Recipe '{recipe.name}': model")
        self._settings, self._schedule = settings, recipe.training
        self._datasets, self._folder = datasets, folder
        self._model, self._encoder, config = starting_point(recipe, settings, datasets, base)
        self._config = replace(config, training=origin | config.training)
        self.network = EventLoss(self._model, settings).eval()
        self.lost: list[str] = []
        self._examples = [weighted for d in datasets for weighted in self._labelled(d)]
        if self.lost:
            log.warning(
                "%d texts have links beyond the window, such as %s.", len(self.lost), self.lost[0]
            )

    def batches(self, rng: random.Random) -> list[Batch]:
        """A batch holds whole blocks of one domain."""
        drawn = []
        for n, (weight, _) in enumerate(self._examples):
            drawn += [n] * (int(weight) + (rng.random() < weight % 1))
        rng.shuffle(drawn)
        groups: list[list[int]] = []
        filling: dict[int, list[int]] = {}
        for n in drawn:
            domain = self._examples[n][1].domain
            if domain not in filling or self._is_full(filling[domain]):
                filling[domain] = []
                groups.append(filling[domain])
            filling[domain].append(n)
        rng.shuffle(groups)
        masking = self._settings.mention_masking
        return [
            {"examples": torch.tensor([(n, rng.random() < masking) for n in group])}
            for group in groups
        ]

    def loss(self, batch: Batch) -> torch.Tensor:
        mask = mask_id(self._encoder.tokenizer)
        examples = [
            with_masked_events(self._examples[n][1], mask) if masked else self._examples[n][1]
            for n, masked in batch["examples"].tolist()
        ]
        loss: torch.Tensor = self.network(examples)
        return loss

    def validate(self) -> dict[str, Any]:
        link = rejecting_swapped(torch_finder(self._model, self._encoder))
        domains, figures = tune(link, self._config.domains, self._datasets)
        self._config = replace(self._config, domains=domains)
        return figures

    def save_best(self) -> None:
        save_torch_folder(self._folder, self._model, self._encoder.tokenizer, self._config)

    def test(self) -> dict[str, Any]:
        config, tested = read_config(self._folder), self._datasets[0]
        network = load_network(self._folder, config).to(self._model.edges.weight.device)
        link = rejecting_swapped(torch_finder(network, self._encoder))
        scores = score_linker(tested.test, link, config.domains[tested.domain])
        return {"test": {"default": scores}, "always_causal": always_causal(tested.test)}

    def _is_full(self, group: Sequence[int]) -> bool:
        if size := self._schedule.batch_size:
            return len(group) >= size
        return sum(len(self._examples[n][1]) for n in group) >= self._schedule.batch_tokens

    def _labelled(self, dataset: Dataset) -> Iterator[tuple[float, Example]]:
        """Each example with its passes per epoch. Links that no block holds are noted in `lost`."""
        source = dataset.source
        for document in dataset.train:
            examples = list(
                make_examples(document, self._encoder, self._config.domains[dataset.domain])
            )
            held = sum((~e.answers[:, 0]).sum() for e in examples if e.answers is not None)
            if beyond := count_links(document, [])[:, GOLD].sum() - held:
                self.lost.append(f"{document.id}: {beyond} beyond the window")
            denials = source.denials if has_denial(document) else None
            for example in examples:
                usual = source.weight * (1 if example.is_causal else source.negatives)
                yield usual if denials is None else denials, example


def rejecting_swapped(link: Linker) -> Linker:
    """The advantage that `iccl-code` gives ICCL, for a model that takes no pair order."""

    def ruled(
        texts: Sequence[EventText], domain: Domain, advance: Callable[[float], None] | None = None
    ) -> list[Candidates]:
        return [
            Candidates(found.events, found.pairs[kept], found.probabilities[kept])
            for source, found in zip(texts, link(texts, domain, advance), strict=True)
            for kept in [
                np.array([(*p,) not in source.swapped for p in found.pairs.tolist()], bool)
            ]
        ]

    return ruled
