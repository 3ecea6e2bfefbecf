"""Where event training starts: at a pretrained encoder, a span model's, or an event model."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from torch import nn

from causelink.errors import SetupError
from causelink.events.pieces import PieceEncoder
from causelink.models.folder import ModelConfig, read_config
from causelink.models.loading import model_folder, named_from, piece_encoder
from causelink.spans.finder import Domain
from causelink.training.adapters import described
from causelink.training.event_model.backend import load_network
from causelink.training.event_model.examples import link_rates, needed_window
from causelink.training.event_model.linker import DOMAINS
from causelink.training.event_model.network import EventNetwork
from causelink.training.event_model.settings import EventSettings
from causelink.training.pretrained import check_length
from causelink.training.recipe import Recipe
from causelink.training.sources import Dataset
from causelink.training.span_model.backend import load_network as load_span_network


def starting_point(
    recipe: Recipe, settings: EventSettings, datasets: Sequence[Dataset], base: Path
) -> tuple[EventNetwork, PieceEncoder, ModelConfig]:
    folder, earlier = _earlier_model(recipe, settings.init, base) if settings.init else (None, None)
    known = earlier.domains if earlier and earlier.task == "events" else {}
    domains, rates = _domains(dict(known), datasets, settings)
    switches = {
        "second_pass": settings.second_pass,
        "coreference": settings.coreference,
        "rates": rates,
    }
    if folder and earlier:
        network = (
            load_network(folder, earlier, **switches)
            if earlier.task == "events"
            else EventNetwork(load_span_network(folder, earlier).encoder, **switches)
        )
        tokenizer = piece_encoder(folder, earlier).tokenizer
    else:
        encoder, tokenizer = settings.pretrained(base)
        network = EventNetwork(encoder, **switches)
    check_length(network.encoder, settings.max_tokens)
    for module in network.encoder.modules():
        if isinstance(module, nn.Dropout):
            module.p = settings.dropout
    network.linker.dropout.p = settings.mention_dropout
    config = ModelConfig(
        name=recipe.name,
        task="events",
        method="event_model",
        backend="torch",
        window_tokens=settings.max_tokens,
        max_tokens=settings.max_tokens,
        domains=domains,
        network=described(network.encoder) | {"switches": switches},
        training=({"init": earlier.training} if earlier else {}) | _teaching(recipe, base),
    )
    return network, PieceEncoder(tokenizer, settings.max_tokens), config


def _domains(
    domains: dict[str, Domain], datasets: Sequence[Dataset], settings: EventSettings
) -> tuple[dict[str, Domain], list[list[float]]]:
    """With the data's domains added and the first source's first, and the linker's rates."""
    for dataset in datasets:
        domain = domains.get(dataset.domain, Domain(index=len(domains)))
        window = max(domain.window, needed_window(dataset.train))
        domains[dataset.domain] = replace(domain, window=window)
    if len(domains) > DOMAINS:
        raise SetupError(f"An event model has at most {DOMAINS} domains, not {', '.join(domains)}.")
    rates = [[0.0, 0.0] for _ in range(DOMAINS)]
    for name in settings.levelled_domains:
        if not (documents := [x for d in datasets if d.domain == name for x in d.train]):
            raise SetupError(f"No data has the domain '{name}'. Take it out of levelled_domains.")
        rates[domains[name].index] = link_rates(documents)
    return {datasets[0].domain: domains[datasets[0].domain]} | domains, rates


def _earlier_model(recipe: Recipe, name: str, base: Path) -> tuple[Path, ModelConfig]:
    folder = model_folder(named_from(name, base), "events")
    config = read_config(folder)
    if config.method != "span_model" and (config.method, config.backend) != (
        "event_model",
        "torch",
    ):
        raise SetupError(
            f"{folder} cannot be 'init'. Give a span_model, or the model of an event_model's run."
        )
    if recipe.folds and (corpus := recipe.data[0].corpus) in set(_corpora(config.training)):
        raise SetupError(f"{folder} has seen {corpus}, so no fold of that can test it. Retrain it.")
    return folder, config


def _teaching(recipe: Recipe, base: Path) -> dict[str, list[str]]:
    """A student counts as having seen the corpora that its teachers have."""
    teachers = {named_from(source.teacher, base) for source in recipe.data if source.teacher}
    trainings = (read_config(model_folder(teacher, "events")).training for teacher in teachers)
    seen = {corpus for training in trainings for corpus in _corpora(training)}
    return {"teachers_corpora": sorted(seen)} if seen else {}


def _corpora(training: dict[str, Any]) -> Iterator[str]:
    yield from filter(None, (source["corpus"] for source in training["recipe"]["data"]))
    yield from training.get("teachers_corpora", ())
    if "init" in training:
        yield from _corpora(training["init"])
