"""The `model` table of an event model's recipe."""

from dataclasses import dataclass, field

from causelink.settings import check_range


@dataclass(frozen=True, kw_only=True)
class EventSettings:
    encoder: str | None = None
    init: str | None = None
    layers: int | None = None
    frozen_layers: int = 0
    max_tokens: int = 128
    dropout: float = 0.1
    mention_dropout: float = 0.3
    mention_masking: float = 0.0
    second_pass: bool = True
    coreference: bool = True
    levelled_domains: list[str] = field(default_factory=list)
    contrast: float = 0.0
    temperature: float = 0.2

    def __post_init__(self) -> None:
        if (self.encoder is None) == (self.init is None):
            raise ValueError("give either 'encoder' or 'init'")
        if self.init and self.layers:
            raise ValueError("'layers' goes with 'encoder', not 'init'")
        check_range(self, 1, 100, "layers")
        check_range(self, 0, 100, "frozen_layers", "contrast")
        check_range(self, 8, 8190, "max_tokens")
        check_range(self, 0, 0.9, "dropout", "mention_dropout", "mention_masking")
        check_range(self, 0.01, 100, "temperature")
