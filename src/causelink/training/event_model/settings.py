"""The `model` table of an event model's recipe."""

from dataclasses import dataclass, field

from causelink.settings import check_range
from causelink.training.encoder_settings import EncoderSettings


@dataclass(frozen=True, kw_only=True)
class EventSettings(EncoderSettings):
    frozen_layers: int = 0
    max_tokens: int = 128
    mention_dropout: float = 0.3
    mention_masking: float = 0.0
    second_pass: bool = True
    coreference: bool = True
    levelled_domains: list[str] = field(default_factory=list)
    contrast: float = 0.0
    temperature: float = 0.2

    def __post_init__(self) -> None:
        super().__post_init__()
        check_range(self, 0, 100, "frozen_layers", "contrast")
        check_range(self, 8, 8190, "max_tokens")
        check_range(self, 0, 0.9, "mention_dropout", "mention_masking")
        check_range(self, 0.01, 100, "temperature")
