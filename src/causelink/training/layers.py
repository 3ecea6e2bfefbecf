"""Run the layers of a BERT or RoBERTa encoder one by one."""

from typing import Any

from torch import Tensor
from transformers import PreTrainedModel

from causelink.errors import SetupError


def require_bert(encoder: PreTrainedModel, purpose: str) -> None:
    if encoder.config.model_type not in ("bert", "roberta", "xlm-roberta"):
        raise SetupError(
            f"{purpose} cannot be built on {encoder.config.model_type}. "
            "Choose a BERT or RoBERTa encoder."
        )


def attention_padding(present: Tensor) -> Tensor:
    """[B, T] ones and zeros to what `through_layer` adds to its attention scores."""
    return (present[:, None, None] - 1) * 1e4


def through_layer(layer: Any, hidden: Tensor, padding: Tensor) -> tuple[Tensor, Tensor]:
    """The new states [B, T, H], and the attention weights [B, heads, T, T]."""
    own = layer.attention.self
    query, key, value = (
        part(hidden)
        .reshape(hidden.shape[0], hidden.shape[1], own.num_attention_heads, -1)
        .transpose(1, 2)
        for part in (own.query, own.key, own.value)
    )
    weights = (query @ key.transpose(2, 3) * own.attention_head_size**-0.5 + padding).softmax(-1)
    hidden = layer.attention.output((weights @ value).transpose(1, 2).flatten(2), hidden)
    return layer.output(layer.intermediate(hidden), hidden), weights
