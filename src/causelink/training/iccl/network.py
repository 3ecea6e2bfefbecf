"""ICCL's network. B is the batch, S the segments of a prompt and H the encoder's width."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from transformers import (
    AutoModel,
    AutoModelForMaskedLM,
    AutoModelForSeq2SeqLM,
    PretrainedConfig,
    PreTrainedModel,
)

from causelink.errors import SetupError
from causelink.training.contrast import contrastive_loss
from causelink.training.iccl.prompt import VIRTUAL
from causelink.training.iccl.settings import IcclSettings


class Output(NamedTuple):
    logits: Tensor  # [B, 2], of <none> and <causal>
    offsets: Tensor  # [B, S, H], h(e1) - h(e2)
    answers: Tensor  # [B, S, H], the states of the demonstrations' labels and of the mask


class AutoAnswerer:
    """Picks the class of transformers that has the encoder's own word-predicting head."""

    @staticmethod
    def _for(config: PretrainedConfig) -> Any:
        return AutoModelForSeq2SeqLM if config.is_encoder_decoder else AutoModelForMaskedLM

    @classmethod
    def from_pretrained(cls, name: str, *, config: PretrainedConfig, **options: Any) -> Any:
        return cls._for(config).from_pretrained(name, config=config, **options)

    @classmethod
    def from_config(cls, config: PretrainedConfig, **options: Any) -> Any:
        return cls._for(config).from_config(config, **options)


def encoder_class(settings: IcclSettings) -> Any:
    return AutoAnswerer if settings.head == "masked-word" else AutoModel


def add_virtual_words(encoder: PreTrainedModel) -> None:
    """They take the last ids, and start as normal noise of the size of real words."""
    spread = encoder.get_input_embeddings().weight.std().item()  # type: ignore[operator]
    size = encoder.config.vocab_size + len(VIRTUAL)
    table = encoder.resize_token_embeddings(size, mean_resizing=False)
    table.weight.data[-len(VIRTUAL) :].normal_(std=spread)


class IcclNetwork(nn.Module):
    def __init__(self, encoder: PreTrainedModel, settings: IcclSettings) -> None:
        super().__init__()
        if encoder.config.is_encoder_decoder and settings.head != "masked-word":
            raise SetupError('T5 answers through its decoder. Set head = "masked-word".')
        self.encoder: Any = encoder
        self.settings, self.first_virtual = settings, encoder.config.vocab_size - len(VIRTUAL)
        if settings.head != "masked-word":
            width = encoder.config.hidden_size
            self.head = nn.Sequential(
                nn.Dropout(settings.dropout),
                nn.Linear(width * (3 if settings.head == "classifier" else 1), width),
                nn.GELU(),
                nn.Linear(width, 2),
            )

    def forward(self, batch: Mapping[str, Tensor]) -> Output:
        inputs = {"input_ids": batch["ids"], "attention_mask": batch["present"].long()}
        rows, masks = torch.arange(len(batch["ids"])), batch["answers"][:, -1]
        if self.settings.head == "masked-word":
            states, words = self._predict_word(inputs, rows, masks)
            logits = words[:, self.first_virtual : self.first_virtual + 2]
        else:
            states = self.encoder(**inputs).last_hidden_state
            summary = states[rows, masks]  # a classifier has no mask, so this is its first token
            if self.settings.head == "classifier":
                summary = torch.cat([summary, (batch["events"] @ states).flatten(1)], dim=1)
            logits = self.head(summary)
        return Output(logits, batch["offsets"] @ states, states[rows[:, None], batch["answers"]])

    def loss(self, batch: Mapping[str, Tensor]) -> Tensor:
        """Equation 8. Without demonstrations, the batch's other queries are contrasted."""
        output, labels, settings = self(batch), batch["labels"], self.settings
        loss = F.cross_entropy(output.logits, labels.long())
        if settings.contrast == "none":
            return loss
        states = output.offsets if settings.contrast == "events" else output.answers
        queries = states[:, -1]
        if any(settings.demonstrations):
            others, positive = states[:, :-1], batch["causal"] == labels[:, None]
            negative = ~positive
        else:
            others, negative = queries, labels != labels[:, None]
            positive = (~negative).fill_diagonal_(False)
        contrast = contrastive_loss(queries, others, positive, negative, settings.temperature)
        return loss + settings.beta * contrast

    def _predict_word(
        self, inputs: dict[str, Tensor], rows: Tensor, masks: Tensor
    ) -> tuple[Tensor, Tensor]:
        """The prompt's states, and the vocabulary's logits for the mask."""
        if self.encoder.config.is_encoder_decoder:  # T5 repeats the mask, then fills it in
            mask = inputs["input_ids"][rows, masks]
            start = torch.full_like(mask, self.encoder.config.pad_token_id)
            output = self.encoder(**inputs, decoder_input_ids=torch.stack([start, mask], 1))
            return output.encoder_last_hidden_state, output.logits[:, -1]
        states = []

        def keep_only_the_mask(module: nn.Module, arguments: Any, output: Any) -> None:
            """Architectures name their heads differently, but all apply them to this output."""
            states.append(output.last_hidden_state)
            output.last_hidden_state = states[0][rows, masks][:, None]

        with self.encoder.base_model.register_forward_hook(keep_only_the_mask):
            logits = self.encoder(**inputs).logits[:, 0]
        return states[0], logits
