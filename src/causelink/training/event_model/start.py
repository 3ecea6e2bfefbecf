"""Where event training starts: at a pretrained encoder, or at an earlier run's model."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from torch import nn

from causelink.errors import SetupError
from causelink.events.pieces import PieceEncoder
from causelink.models.folder import ModelConfig, read_config
from causelink.models.loading import BUNDLED, model_folder, piece_encoder
from causelink.spans.finder import Domain
from causelink.training.event_model.backend import load_network
from causelink.training.event_model.examples import needed_window
from causelink.training.event_model.linker import DOMAINS
from causelink.training.event_model.network import EventNetwork
from causelink.training.event_model.settings import EventSettings
from causelink.training.pretrained import architecture, check_length, load_pretrained
from causelink.training.recipe import Recipe
from causelink.training.sources import Dataset


def starting_point(
    recipe: Recipe, settings: EventSettings, datasets: Sequence[Dataset], base: Path
) -> tuple[EventNetwork, PieceEncoder, ModelConfig]:
    switches = {"second_pass": settings.second_pass, "coreference": settings.coreference}
    domains: dict[str, Domain] = {}
    earlier = {}
    if settings.init:
        folder, config = _earlier_model(recipe, settings.init, base)
        network = load_network(folder, config, **switches)
        tokenizer, domains = piece_encoder(folder, config).tokenizer, dict(config.domains)
        earlier = {"init": config.training}
    else:
        encoder, wrapped = load_pretrained(
            settings.encoder or "", base, layers=settings.layers, dropout=settings.dropout
        )
        network, tokenizer = EventNetwork(encoder, **switches), wrapped.backend_tokenizer
    check_length(network.encoder, settings.max_tokens)
    for module in network.encoder.modules():
        if isinstance(module, nn.Dropout):
            module.p = settings.dropout
    network.linker.dropout.p = settings.mention_dropout
    for dataset in datasets:
        domain = domains.get(dataset.domain, Domain(index=len(domains)))
        window = max(domain.window, needed_window(dataset.train))
        domains[dataset.domain] = replace(domain, window=window)
    if len(domains) > DOMAINS:
        raise SetupError(f"An event model has at most {DOMAINS} domains, not {', '.join(domains)}.")
    config = ModelConfig(
        name=recipe.name,
        task="events",
        method="event_model",
        backend="torch",
        window_tokens=settings.max_tokens,
        max_tokens=settings.max_tokens,
        domains={datasets[0].domain: domains[datasets[0].domain]} | domains,
        network={"encoder": architecture(network.encoder), "switches": switches},
        training=earlier,
    )
    return network, PieceEncoder(tokenizer, settings.max_tokens), config


def _earlier_model(recipe: Recipe, name: str, base: Path) -> tuple[Path, ModelConfig]:
    folder = model_folder(name if name in BUNDLED else base / Path(name).expanduser(), "events")
    config = read_config(folder)
    if (config.method, config.backend) != ("event_model", "torch"):
        raise SetupError(f"{folder} cannot be 'init'. Give the model of an event_model's run.")
    if recipe.folds and (corpus := recipe.data[0].corpus) in set(_corpora(config.training)):
        raise SetupError(f"{folder} has seen {corpus}, so no fold of that can test it. Retrain it.")
    return folder, config


def _corpora(training: dict[str, Any]) -> Iterator[str]:
    yield from filter(None, (source["corpus"] for source in training["recipe"]["data"]))
    if "init" in training:
        yield from _corpora(training["init"])
