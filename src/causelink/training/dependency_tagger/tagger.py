"""Run a tagger: one cause and one effect for each text and relation number."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import torch

from causelink.result import Span
from causelink.spans.encode import Array, batches_by_length
from causelink.spans.rows import Answer
from causelink.training.dependency_tagger.features import Encoded, TextEncoder, collate
from causelink.training.dependency_tagger.labels import (
    BEGIN_CAUSE,
    BEGIN_EFFECT,
    longest_run,
    viterbi,
)
from causelink.training.dependency_tagger.network import TaggerNetwork
from causelink.training.parsing.parse import Parse

BATCH_TOKENS = 1024


@dataclass(frozen=True)
class Tagger:
    network: TaggerNetwork
    encoder: TextEncoder
    parse: Callable[[Sequence[str]], list[Parse]] | None
    """None if the network reads neither parts of speech nor the tree."""

    def encode(self, texts: Sequence[str], counts: Sequence[int]) -> list[list[Encoded]]:
        """One input for each relation of each text. Only texts with several are numbered."""
        parses = self.parse(texts) if self.parse else [[] for _ in texts]
        return [
            [self.encoder(text, parse, n + 1 if count > 1 else None) for n in range(count)]
            for text, parse, count in zip(texts, parses, counts, strict=True)
        ]

    def answer(
        self, texts: Sequence[str], inputs: Sequence[Sequence[Encoded]], *, use_viterbi: bool = True
    ) -> list[list[Answer]]:
        flat = [encoded for group in inputs for encoded in group]
        scores = iter(self._log_probabilities(flat))
        transitions = self.network.transitions.cpu().numpy()

        def read(text: str, encoded: Encoded, rows: Array) -> Answer:
            labels = viterbi(rows, transitions) if use_viterbi else rows.argmax(axis=1)
            return to_spans(text, encoded.offsets, labels)

        return [
            [read(text, encoded, next(scores)) for encoded in group]
            for text, group in zip(texts, inputs, strict=True)
        ]

    def _log_probabilities(self, inputs: Sequence[Encoded]) -> list[Array]:
        """For each input, [N, 5] over the tokens of its text."""
        found = {}
        device = self.network.transitions.device
        for group in batches_by_length([len(encoded) for encoded in inputs], BATCH_TOKENS):
            batch = collate([inputs[n] for n in group])
            with torch.inference_mode():
                logits = self.network(**{name: part.to(device) for name, part in batch.items()})
            for n, rows in zip(group, logits.log_softmax(-1).cpu().numpy(), strict=True):
                found[n] = rows[inputs[n].text]
        return [found[n] for n in range(len(inputs))]


def to_spans(text: str, offsets: Array, labels: Array) -> Answer:
    """The longest cause run and effect run. A word goes where its first token goes."""
    first = np.ones(len(offsets), dtype=bool)
    first[1:] = offsets[1:, 0] >= offsets[:-1, 1]
    labels = labels[np.flatnonzero(first)[first.cumsum() - 1]]
    cause, effect = (
        Span.of(text, int(offsets[run[0], 0]), int(offsets[run[1] - 1, 1])) if run else None
        for run in (longest_run(labels, BEGIN_CAUSE), longest_run(labels, BEGIN_EFFECT))
    )
    return Answer(cause, effect)
