"""Low-rank adapters on an encoder's upper layers. A folder then holds no pretrained weights."""

import hashlib
import logging
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import torch
from transformers import AutoConfig, AutoModel, PreTrainedModel
from transformers.utils import logging as transformers_logging

from causelink.errors import SetupError, require_train_extra
from causelink.models.folder import ModelConfig
from causelink.training.layers import require_bert
from causelink.training.pretrained import architecture, locate, quieten, rebuild_encoder

log = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class Adapters:
    pretrained: str
    """A hub name or a folder."""
    sha256: str
    """Of the pretrained weights, since adapters fit no others."""
    layers: int
    rank: int


def adapt(encoder: PreTrainedModel, name: str, base: Path, *, layers: int, rank: int) -> None:
    """Freeze the encoder that `load_pretrained` gave, and add adapters to its top `layers`."""
    if layers > (depth := encoder.config.num_hidden_layers):
        raise SetupError(f"adapted_layers is {layers}, but the encoder has {depth}. Lower it.")
    require_bert(encoder, "A model with adapters")
    source = locate(name, base)
    _inject(encoder, Adapters(pretrained=source, sha256=_sum(encoder), layers=layers, rank=rank))


def frozen_layers(encoder: PreTrainedModel) -> int:
    """How many layers lie below the adapters. None do in an encoder without adapters."""
    adapters = getattr(encoder, "adapters", None)
    return encoder.config.num_hidden_layers - adapters.layers if adapters else 0


def described(encoder: PreTrainedModel) -> dict[str, Any]:
    """The keys of a config's `network` that `open_encoder` reads."""
    adapters = getattr(encoder, "adapters", None)
    return {"encoder": architecture(encoder)} | ({"adapters": asdict(adapters)} if adapters else {})


def open_encoder(config: ModelConfig, attention: str = "sdpa", **changes: Any) -> PreTrainedModel:
    """The encoder that a folder's weights go into. Only one with adapters needs the hub."""
    stored = config.network["encoder"] | changes
    if not config.adapted:
        return rebuild_encoder(stored, attention)
    adapters = Adapters(**config.network["adapters"])
    encoder = _fetch(adapters.pretrained, stored, config.name)
    if _sum(encoder) != adapters.sha256:
        raise SetupError(
            f"The weights of {adapters.pretrained} are not those that the model '{config.name}' "
            "was trained on. Restore them, or retrain the model."
        )
    _inject(encoder, adapters)
    return encoder


def merge_adapters(network: torch.nn.Module) -> None:
    """Add any adapters into the weights. The network is then faster, and cannot be trained."""
    for module in network.modules():
        if hasattr(module, "lora_A"):
            module.merge()  # type: ignore[operator]


def is_pretrained(name: str) -> bool:
    """Whether a network with adapters leaves this weight as it was."""
    return name.startswith("encoder.") and ".lora_" not in name


def _inject(encoder: Any, adapters: Adapters) -> None:
    require_train_extra("A model with adapters", "peft")
    from peft import LoraConfig, inject_adapter_in_model

    encoder.adapters = adapters
    upper = "|".join(map(str, range(frozen_layers(encoder), encoder.config.num_hidden_layers)))
    targets = rf"encoder\.layer\.({upper})\..*\.(query|key|value|dense)"
    settings = LoraConfig(r=adapters.rank, lora_alpha=2 * adapters.rank, target_modules=targets)
    inject_adapter_in_model(settings, encoder)


def _fetch(source: str, stored: dict[str, Any], model: str) -> PreTrainedModel:
    def load(**options: Any) -> PreTrainedModel:
        config = AutoConfig.for_model(**stored)
        encoder = AutoModel.from_pretrained(source, config=config, dtype=torch.float32, **options)
        encoder.pooler = None
        return encoder  # type: ignore[no-any-return]

    quieten()
    try:
        return load(local_files_only=True)
    except (OSError, ValueError):
        if Path(source).is_absolute():
            raise SetupError(
                f"The model '{model}' needs the encoder in {source}, which cannot be loaded. "
                "Put it back, or name its new place under network.adapters in config.json."
            ) from None
    log.info("Downloading %s for the model '%s'. This happens once.", source, model)
    transformers_logging.enable_progress_bar()
    try:
        return load()
    except (OSError, ValueError) as error:
        raise SetupError(
            f"The model '{model}' needs the encoder {source}, which is not on this computer and "
            "cannot be downloaded. Connect to the internet once, or use --model small."
        ) from error
    finally:
        quieten()


def _sum(encoder: PreTrainedModel) -> str:
    digest = hashlib.sha256()
    for _, weight in sorted(encoder.named_parameters(), key=lambda pair: pair[0]):
        digest.update(weight.detach().contiguous().numpy().data)
    return digest.hexdigest()
