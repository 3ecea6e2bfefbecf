"""Where span training starts: at a pretrained encoder, or at a trained span model."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import torch

from causelink.errors import SetupError
from causelink.models.folder import read_config
from causelink.models.loading import model_folder, named_from, window_encoder
from causelink.settings import check_range
from causelink.spans.encode import WindowEncoder
from causelink.spans.finder import Domain
from causelink.training.encoder_settings import EncoderSettings
from causelink.training.pretrained import check_length
from causelink.training.span_model.backend import load_network
from causelink.training.span_model.network import SpanNetwork


@dataclass(frozen=True, kw_only=True)
class SpanSettings(EncoderSettings):
    screen_layers: int | None = None
    window_tokens: int = 160
    max_tokens: int = 320
    word_dropout: float = 0.05

    def __post_init__(self) -> None:
        super().__post_init__()
        check_range(self, 0, 100, "screen_layers")
        check_range(self, 8, 8190, "max_tokens")
        check_range(self, 8, self.max_tokens, "window_tokens")
        check_range(self, 0, 0.9, "word_dropout")


@dataclass(frozen=True)
class Start:
    network: SpanNetwork
    encoder: WindowEncoder
    domains: dict[str, Domain]
    tuned: frozenset[str] = frozenset()
    """The domains that already have a calibration and a threshold."""


def starting_point(settings: SpanSettings, domains: Sequence[str], base: Path) -> Start:
    sizes = {"window_tokens": settings.window_tokens, "max_tokens": settings.max_tokens}
    if settings.init:
        start = _trained(settings.init, domains, base, settings.dropout)
        start = replace(start, encoder=WindowEncoder(start.encoder.tokenizer, **sizes))
    else:
        encoder, tokenizer = settings.pretrained(base)
        start = Start(
            SpanNetwork(encoder, len(domains)),
            WindowEncoder(tokenizer, **sizes),
            {name: Domain(index=index) for index, name in enumerate(domains)},
        )
    check_length(start.network.encoder, settings.max_tokens)
    network, depth = start.network, start.network.encoder.config.num_hidden_layers
    if settings.screen_layers is not None and settings.screen_layers != network.screen_layers:
        if settings.screen_layers >= depth:
            raise SetupError(
                f"screen_layers is {settings.screen_layers}, but the encoder has {depth}. Lower it."
            )
        network.add_screen(settings.screen_layers)
        domains_now = {name: replace(domain, screen=0.0) for name, domain in start.domains.items()}
        start = replace(start, domains=domains_now)
    return start


def _trained(name: str, wanted: Sequence[str], base: Path, dropout: float) -> Start:
    """A domain that the model lacks starts as a copy of its first one."""
    folder = model_folder(named_from(name, base))
    config = read_config(folder)
    if config.method != "span_model":
        raise SetupError(f"{folder} holds a {config.method}, and only a span_model can be 'init'.")
    network = load_network(folder, config, hidden_dropout_prob=dropout)
    domains = dict(config.domains)
    first = next(iter(domains.values()))
    for domain in wanted:
        if domain not in domains:
            domains[domain] = replace(first, index=len(network.domain))
            rows = torch.cat([network.domain.data, network.domain.data[first.index, None]])
            network.domain = torch.nn.Parameter(rows)
    return Start(network, window_encoder(folder, config), domains, frozenset(config.domains))
