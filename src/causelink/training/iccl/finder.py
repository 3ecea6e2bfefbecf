"""Run a trained ICCL model."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_model
from tokenizers import Tokenizer

from causelink.events.linker import Candidates, EventText, Linker
from causelink.models.folder import DEMONSTRATIONS, TOKENIZER, WEIGHTS, ModelConfig
from causelink.settings import parse_settings
from causelink.spans.encode import Array, batches_by_length
from causelink.spans.finder import Domain
from causelink.text.sentences import sentence_ranges
from causelink.training.iccl.instances import Instance, Pool, instances
from causelink.training.iccl.network import IcclNetwork, encoder_class
from causelink.training.iccl.prompt import Prompter, collate
from causelink.training.iccl.settings import IcclSettings
from causelink.training.pretrained import longest_input, rebuild_encoder

BATCH_TOKENS = 2048
PROMPTS_AT_ONCE = 512


def load_iccl(folder: Path, config: ModelConfig) -> "Iccl":
    settings = parse_settings(IcclSettings, config.network["settings"], str(folder))
    encoder = rebuild_encoder(config.network["encoder"], None, encoder_class(settings))
    network = IcclNetwork(encoder, settings)
    load_model(network, folder / WEIGHTS["torch"])
    prompter = prompter_for(network, Tokenizer.from_file(str(folder / TOKENIZER)))
    return Iccl(network.eval(), prompter, Pool.from_json((folder / DEMONSTRATIONS).read_bytes()))


def prompter_for(network: IcclNetwork, tokenizer: Tokenizer) -> Prompter:
    longest = longest_input(network.encoder)
    return Prompter(
        tokenizer, network.settings, first_virtual=network.first_virtual, longest=longest
    )


@dataclass(frozen=True)
class Iccl:
    """Scores every pair of given events. It knows no direction, so the earlier is the cause."""

    network: IcclNetwork
    prompter: Prompter
    pool: Pool

    def __call__(
        self,
        texts: Sequence[EventText],
        domain: Domain,
        advance: Callable[[float], None] | None = None,
    ) -> list[Candidates]:
        pairs = list(map(_all_pairs, texts))
        causal = self.score(texts, pairs, advance)
        return [
            Candidates(source.events or (), own, np.stack([scores, 0 * scores], axis=1))
            for source, own, scores in zip(texts, pairs, causal, strict=True)
        ]

    def score(
        self,
        texts: Sequence[EventText],
        pairs: Sequence[Array],
        advance: Callable[[float], None] | None,
    ) -> list[Array]:
        """For each text, the probability that each of its `pairs` is causal."""
        queries = [
            query
            for source, own in zip(texts, pairs, strict=True)
            for query in instances(source, own.tolist())
        ]
        causal = np.zeros(len(queries))
        for start in range(0, len(queries), PROMPTS_AT_ONCE):
            some = queries[start : start + PROMPTS_AT_ONCE]
            causal[start : start + len(some)] = self.read(some)[0]
            if advance:
                advance(len(some) / len(queries))
        return np.split(causal, np.cumsum(list(map(len, pairs))))[:-1]

    def demonstrations(self, query: Instance) -> list[tuple[Instance, bool]]:
        return self.pool.draw(query, self.network.settings.demonstrations)

    @torch.inference_mode()
    def read(self, queries: Sequence[Instance]) -> tuple[Array, Array]:
        """[Q] probabilities, and h(e1) - h(e2) for each prompt's segments as [Q, S, H]."""
        prompts = [self.prompter(query, self.demonstrations(query)) for query in queries]
        found: dict[int, tuple[float, Array]] = {}
        for group in batches_by_length(list(map(len, prompts)), BATCH_TOKENS):
            batch = collate([prompts[n] for n in group])
            output = self.network({k: v.to(self.network.encoder.device) for k, v in batch.items()})
            causal, offsets = output.logits.softmax(-1)[:, 1].tolist(), output.offsets.cpu().numpy()
            found |= zip(group, zip(causal, offsets, strict=True), strict=True)
        causal, offsets = zip(*(found[n] for n in range(len(prompts))), strict=True)
        return np.array(causal), np.stack(offsets)


@dataclass(frozen=True)
class GuidedIccl:
    """ICCL for `extract`: another model detects the mentions, and gives each link its direction."""

    iccl: Iccl
    guide: Linker
    guide_domain: Domain

    def __call__(
        self,
        texts: Sequence[EventText],
        domain: Domain,
        advance: Callable[[float], None] | None = None,
    ) -> list[Candidates]:
        guided = self.guide(texts, replace(self.guide_domain, window=domain.window))
        texts = [replace(t, events=g.events) for t, g in zip(texts, guided, strict=True)]
        causal = self.iccl.score(texts, [found.pairs for found in guided], advance)
        return [
            replace(found, probabilities=scores[:, None] * np.eye(2)[found.probabilities.argmax(1)])
            for found, scores in zip(guided, causal, strict=True)
        ]


def _all_pairs(source: EventText) -> Array:
    starts = [start for start, _ in source.sentences or sentence_ranges(source.text)]
    sentences = np.searchsorted(starts, [start for start, _ in source.events or ()], "right")
    wanted = (sentences[:, None] == sentences) | (not source.within_sentence)
    return np.argwhere(np.triu(wanted, 1))
