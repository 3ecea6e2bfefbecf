"""The keys of a recipe's `model` table that say where the encoder comes from."""

from dataclasses import dataclass
from pathlib import Path

from tokenizers import Tokenizer
from transformers import PreTrainedModel

from causelink.settings import check_range
from causelink.training.adapters import adapt
from causelink.training.pretrained import load_pretrained


@dataclass(frozen=True, kw_only=True)
class EncoderSettings:
    encoder: str | None = None
    init: str | None = None
    layers: int | None = None
    adapted_layers: int | None = None
    adapter_rank: int = 16
    dropout: float = 0.1

    def __post_init__(self) -> None:
        if (self.encoder is None) == (self.init is None):
            raise ValueError("give either 'encoder' or 'init'")
        for key in ("layers", "adapted_layers"):
            if self.init and getattr(self, key):
                raise ValueError(f"'{key}' goes with 'encoder', not 'init'")
        check_range(self, 1, 100, "layers", "adapted_layers")
        check_range(self, 1, 1024, "adapter_rank")
        check_range(self, 0, 0.9, "dropout")

    def pretrained(self, base: Path) -> tuple[PreTrainedModel, Tokenizer]:
        name = self.encoder or ""
        encoder, tokenizer = load_pretrained(name, base, layers=self.layers, dropout=self.dropout)
        if self.adapted_layers:
            adapt(encoder, name, base, layers=self.adapted_layers, rank=self.adapter_rank)
        return encoder, tokenizer.backend_tokenizer
