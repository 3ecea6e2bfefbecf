"""The keys of a recipe's `model` table that say where the encoder comes from."""

from dataclasses import dataclass
from pathlib import Path

from tokenizers import Regex, Tokenizer, normalizers, pre_tokenizers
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
        return encoder, _blind_to_spacing(tokenizer.backend_tokenizer)


def _blind_to_spacing(tokenizer: Tokenizer) -> Tokenizer:
    """A byte-level tokenizer would take a word after a line break for a different word."""
    if isinstance(tokenizer.pre_tokenizer, pre_tokenizers.ByteLevel):
        spaces = normalizers.Replace(Regex(r"\s+"), " ")
        tokenizer.normalizer = normalizers.Sequence([*filter(None, [tokenizer.normalizer]), spaces])
        tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=True)
    return tokenizer
