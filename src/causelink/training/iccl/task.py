"""ICCL as a task for the shared loop."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import torch

from causelink.document import AnnotatedDocument
from causelink.errors import require_train_extra
from causelink.event_evaluation import event_text, labelled_pairs, score_linker
from causelink.models.folder import DEMONSTRATIONS, ModelConfig, read_config
from causelink.scoring.events import labels_of
from causelink.settings import parse_settings
from causelink.spans.finder import Domain
from causelink.training.event_model.examples import needed_window
from causelink.training.event_tuning import always_causal, tune
from causelink.training.files import save_torch_folder
from causelink.training.iccl.embedding import embed
from causelink.training.iccl.finder import Iccl, load_iccl, prompter_for
from causelink.training.iccl.instances import Instance, Pool, instances
from causelink.training.iccl.network import IcclNetwork, add_virtual_words, encoder_class
from causelink.training.iccl.prompt import collate
from causelink.training.iccl.settings import IcclSettings
from causelink.training.loop import Batch
from causelink.training.pretrained import architecture, check_length, load_pretrained
from causelink.training.recipe import Recipe
from causelink.training.sources import Dataset

BATCH_SIZE = 16


class IcclTask:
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
        settings = parse_settings(IcclSettings, recipe.model, f"Recipe '{recipe.name}': model")
        require_train_extra("Training ICCL", "sklearn")
        self._datasets, self._folder = datasets, folder
        self._batch_size = recipe.training.batch_size or BATCH_SIZE
        encoder, tokenizer = load_pretrained(
            settings.encoder,
            base,
            layers=settings.layers,
            dropout=settings.dropout,
            kind=encoder_class(settings),
        )
        check_length(encoder, settings.max_tokens)
        add_virtual_words(encoder)
        self.network = IcclNetwork(encoder, settings)
        self._examples = [(d.source, *pair) for d in datasets for pair in _labelled(d.train)]
        distinct = {query: causal for _, query, causal in self._examples}
        self._pool = Pool(*([q for q in distinct if distinct[q] == kind] for kind in (True, False)))
        self._pool.check(settings.demonstrations)
        stored = self._pool.stored() if any(settings.demonstrations) else Pool([], [])
        prompter = prompter_for(self.network, tokenizer.backend_tokenizer)
        self.iccl = Iccl(self.network, prompter, stored)
        self._config = ModelConfig(
            name=recipe.name,
            task="events",
            method="iccl",
            backend="torch",
            window_tokens=settings.max_tokens,
            max_tokens=settings.max_tokens,
            domains={d.domain: Domain(index=0, window=needed_window(d.train)) for d in datasets},
            network={"encoder": architecture(encoder), "settings": asdict(settings)},
            training=origin,
        )
        self.lost: list[str] = []

    def batches(self, rng: random.Random) -> list[Batch]:
        """The queries are drawn before their demonstrations, so all recipes see the same ones.

        A batch holds each query's number and the seed of its demonstrations.
        """
        drawn = []
        for n, (source, _, causal) in enumerate(self._examples):
            weight = source.weight * (1 if causal else source.negatives)
            drawn += [n] * (int(weight) + (rng.random() < weight % 1))
        drawn.sort(key=lambda n: len(self._examples[n][1].text) * rng.uniform(1, 1.5))
        rows = torch.tensor([(n, rng.getrandbits(62)) for n in drawn])
        groups = list(rows.split(self._batch_size)) if drawn else []
        rng.shuffle(groups)
        return [{"queries": group} for group in groups]

    def prompts(self, batch: Batch) -> Batch:
        prompts, labels, counts = [], [], self.network.settings.demonstrations
        for n, seed in batch["queries"].tolist():
            _, query, causal = self._examples[n]
            demonstrations = self._pool.draw(query, counts, random.Random(seed))
            prompts.append(self.iccl.prompter(query, demonstrations))
            labels.append(causal)
        return collate(prompts) | {"labels": torch.tensor(labels)}

    def loss(self, batch: Batch) -> torch.Tensor:
        device = self.network.encoder.device
        return self.network.loss({k: v.to(device) for k, v in self.prompts(batch).items()})

    def validate(self) -> dict[str, Any]:
        keep = not self.network.settings.tune_threshold
        domains, figures = tune(
            self.iccl, self._config.domains, self._datasets, calibrate=False, keep_thresholds=keep
        )
        self._config = replace(self._config, domains=domains)
        return figures

    def save_best(self) -> None:
        further = {DEMONSTRATIONS: self.iccl.pool.to_json()}
        tokenizer = self.iccl.prompter.tokenizer
        save_torch_folder(self._folder, self.network, tokenizer, self._config, further)

    def test(self) -> dict[str, Any]:
        config, tested = read_config(self._folder), self._datasets[0]
        iccl, domain = load_iccl(self._folder, config), config.domains[tested.domain]
        iccl.network.to(self.network.encoder.device)
        return {
            "test": {"default": score_linker(tested.test, iccl, domain)},
            "always_causal": always_causal(tested.test),
            "embedding": embed(iccl, list(_labelled(tested.test)), domain.threshold),
        }


def _labelled(documents: Sequence[AnnotatedDocument]) -> Iterator[tuple[Instance, bool]]:
    for document in documents:
        pairs = list(labelled_pairs(document))
        causal = (labels_of(document).linked(*pair) for pair in pairs)
        yield from zip(instances(event_text(document), pairs), causal, strict=True)
