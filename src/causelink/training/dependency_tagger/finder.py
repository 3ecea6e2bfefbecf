"""A tagger's folder as a span model.

The tagger finds a cause in any text and must be told how many there are. So the bundled model
decides which passages are causal, with how many relations, and the tagger marks their spans.
"""

import logging
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from safetensors.torch import load_model
from tokenizers import Tokenizer

from causelink.models.folder import TOKENIZER, WEIGHTS, ModelConfig
from causelink.result import Relation, Span
from causelink.settings import parse_settings
from causelink.spans.decode import distinct
from causelink.spans.finder import Domain, Finder
from causelink.spans.rows import Answer
from causelink.text.sentences import sentence_ranges
from causelink.training.dependency_tagger.features import TextEncoder
from causelink.training.dependency_tagger.network import TaggerNetwork
from causelink.training.dependency_tagger.settings import TaggerSettings
from causelink.training.dependency_tagger.tagger import Tagger
from causelink.training.parsing import open_parser
from causelink.training.pretrained import rebuild_encoder

log = logging.getLogger(__name__)


def load_tagger(folder: Path, config: ModelConfig) -> Tagger:
    settings = parse_settings(TaggerSettings, config.network["settings"], str(folder))
    network = TaggerNetwork(rebuild_encoder(config.network["encoder"]), settings)
    load_model(network, folder / WEIGHTS["torch"])
    return Tagger(
        network.eval(),
        TextEncoder(Tokenizer.from_file(str(folder / TOKENIZER)), settings),
        open_parser(settings.parser) if settings.needs_parses else None,
    )


@dataclass(frozen=True)
class GatedTagger:
    tagger: Tagger
    gate: Finder

    def __call__(
        self, texts: Sequence[str], domain: Domain, advance: Callable[[float], None] | None = None
    ) -> list[list[Relation]]:
        """Where the tagger cannot read a whole passage or marks no pair, the gate's spans stay."""
        found = []
        for text, proposed in zip(texts, self.gate(texts, domain), strict=True):
            passages = list(_passages(text, proposed))
            parts = [text[start:end] for start, end, _ in passages]
            inputs = self.tagger.encode(parts, [len(group) for *_, group in passages])
            relations = [
                relation if encoded.cut else _respanned(relation, answer, text, start)
                for (start, _, group), read, answers in zip(
                    passages, inputs, self.tagger.answer(parts, inputs), strict=True
                )
                for relation, encoded, answer in zip(group, read, answers, strict=True)
            ]
            found.append(distinct(relations))
            if advance:
                advance(1 / len(texts))
        return found

    def answer(
        self, texts: Sequence[str], counts: Sequence[int], domain: Domain
    ) -> list[list[Answer]]:
        inputs = self.tagger.encode(texts, counts)
        if cut := [t for t, group in zip(texts, inputs, strict=True) if any(e.cut for e in group)]:
            log.warning(
                "%d texts are longer than the tagger's max_tokens, so it read only their start "
                "(the first is %r).",
                *(len(cut), cut[0][:60]),
            )
        return self.tagger.answer(texts, inputs)


def _passages(
    text: str, relations: Sequence[Relation]
) -> Iterator[tuple[int, int, list[Relation]]]:
    """The shortest runs of whole sentences that hold whole relations."""
    waiting = sorted(relations, key=lambda relation: -relation.start)
    group: list[Relation] = []
    first = 0
    for start, end in sentence_ranges(text):
        first = first if group else start
        while waiting and waiting[-1].start < end:
            group.append(waiting.pop())
        if group and max(relation.end for relation in group) <= end:
            yield first, end, group
            group = []


def _respanned(relation: Relation, answer: Answer, text: str, start: int) -> Relation:
    if not (answer.cause and answer.effect):
        return relation
    cause, effect = (
        Span.of(text, start + span.start, start + span.end)
        for span in (answer.cause, answer.effect)
    )
    return replace(relation, cause=cause, effect=effect)
