"""Fetch the pretrained encoder that a recipe names."""

from pathlib import Path
from typing import Any

import torch
from tokenizers import Tokenizer
from transformers import AutoConfig, AutoModel, AutoTokenizer, PreTrainedModel
from transformers.utils import logging

from causelink.errors import SetupError


def quieten() -> None:
    """Stop transformers from listing every layer that a recipe leaves out."""
    logging.set_verbosity_error()
    logging.disable_progress_bar()


def locate(name: str, base: Path) -> str:
    """A folder under `base`, or a hub name. What is written as a path never goes to the hub."""
    folder = base / Path(name).expanduser()
    if not folder.is_dir() and name.startswith((".", "/", "~")):
        raise SetupError(f"The encoder folder {folder} does not exist. Check the recipe.")
    return str(folder.resolve()) if folder.is_dir() else name


def load_pretrained(
    name: str, base: Path, *, layers: int | None, dropout: float, kind: Any = AutoModel
) -> tuple[PreTrainedModel, Any]:
    """The encoder, cut to its lowest `layers`, and its tokenizer."""
    location = locate(name, base)
    try:
        config = AutoConfig.from_pretrained(location)
        if layers and layers > config.num_hidden_layers:
            raise SetupError(
                f"layers is {layers}, but {name} has {config.num_hidden_layers}. Lower it."
            )
        config.num_hidden_layers = layers or config.num_hidden_layers
        # Dropout on attention weights costs a fifth of the training time on a CPU.
        config.hidden_dropout_prob, config.attention_probs_dropout_prob = dropout, 0.0
        encoder = kind.from_pretrained(location, config=config, dtype=torch.float32)
        tokenizer = AutoTokenizer.from_pretrained(location)
    except (OSError, ValueError) as error:
        reason = str(error).partition("\n")[0]
        raise SetupError(
            f"The encoder '{name}' cannot be loaded ({reason}). Check its name and the "
            "connection, or give the path of a folder that holds it."
        ) from error
    encoder.pooler = None
    return encoder, tokenizer


def architecture(encoder: PreTrainedModel) -> dict[str, Any]:
    """What `rebuild_encoder` needs."""
    return {key: value for key, value in encoder.config.to_dict().items() if key != "_name_or_path"}


def rebuild_encoder(
    stored: dict[str, Any], attention: str | None = "sdpa", kind: Any = AutoModel
) -> PreTrainedModel:
    """An encoder with random weights, made without a hub request."""
    config = AutoConfig.for_model(**stored)
    encoder: PreTrainedModel = kind.from_config(config, attn_implementation=attention)
    encoder.pooler = None  # type: ignore[assignment]
    return encoder


def mask_id(tokenizer: Tokenizer) -> int:
    names = ("[MASK]", "<mask>", "<extra_id_0>", "[UNK]", "<unk>")
    return next(filter(None, map(tokenizer.token_to_id, names)), 0)


def longest_input(encoder: PreTrainedModel) -> int:
    """Four tokens less than it has positions for: two markers, and RoBERTa's offset."""
    return int(getattr(encoder.config, "max_position_embeddings", 512)) - 4


def check_length(encoder: PreTrainedModel, max_tokens: int) -> None:
    if max_tokens > (longest := longest_input(encoder)):
        raise SetupError(
            f"max_tokens is {max_tokens}, but the encoder reads at most {longest}. "
            "Lower it in the recipe."
        )
