"""ICCL's prompt:

[CLS] (sentences [start] e1 <causal> e2 [end] [SEP]) for each causal demonstration,
the same with <none> for each other one, then the query:
sentences, with <event1> </event1> <event2> </event2>, [start] e1 [MASK] e2 [end] [SEP]
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import torch
from tokenizers import Encoding, Tokenizer

from causelink.errors import InputError
from causelink.events.pieces import padded
from causelink.spans.encode import Array
from causelink.text.words import Range, plain
from causelink.training.iccl.instances import Instance
from causelink.training.iccl.settings import IcclSettings
from causelink.training.pretrained import mask_id

VIRTUAL = (
    "<none>",
    "<causal>",
    "[start]",
    "[end]",
    "<event1>",
    "</event1>",
    "<event2>",
    "</event2>",
)
QUERY_FAVOUR = 3  # the query keeps context three times as far from its events


class Token(NamedTuple):
    id: int
    distance: float = 0
    """From the nearer event. The furthest context is cut first, and 0 is never cut."""
    events: tuple[int, ...] = ()
    is_answer: bool = False


@dataclass(frozen=True)
class Prompt:
    """T tokens in S segments. The query is the last segment."""

    ids: Array  # [T]
    offsets: Array  # [S, T], weights that give h(e1) - h(e2), each event's tokens averaged
    events: Array  # [2, T], weights that give the query's h(e1) and h(e2)
    answers: Array  # [S], where each label stands, and the mask
    causal: tuple[bool, ...]  # the demonstrations' labels

    def __len__(self) -> int:
        return len(self.ids)


class Prompter:
    def __init__(
        self, tokenizer: Tokenizer, settings: IcclSettings, *, first_virtual: int, longest: int
    ) -> None:
        """Virtual words take the ids from `first_virtual`. No text can spell one."""
        tokenizer.no_truncation()
        tokenizer.no_padding()
        tokenizer.encode_special_tokens = True
        self.tokenizer, self._settings, self._longest = tokenizer, settings, longest
        *self._opening, self._closing = tokenizer.encode("").ids  # T5 has no opening marker
        self.virtual = {word: first_virtual + n for n, word in enumerate(VIRTUAL)}
        self.mask = mask_id(tokenizer)
        self._encode = lru_cache(50_000)(self._tokenize)

    def __call__(self, query: Instance, demonstrations: Sequence[tuple[Instance, bool]]) -> Prompt:
        segments = [self._segment(*demonstration) for demonstration in demonstrations]
        segments.append(self._segment(query, None))
        segments[0][:0] = map(Token, self._opening)
        tokens = [(n, token) for n, segment in enumerate(segments) for token in segment]
        kept = _nearest([token for _, token in tokens], self._settings.max_tokens)
        if len(kept) > self._longest:
            raise InputError(
                f"The events in '{query.text[:60]}' need a prompt of {len(kept)} tokens, and the "
                f"encoder reads {self._longest}. Give shorter mentions, or fewer demonstrations."
            )
        pooling = np.zeros((len(segments), 2, len(kept)), np.float32)
        answers = np.zeros(len(segments), np.int64)
        for position, (n, token) in enumerate(tokens[k] for k in kept):
            for event in token.events:
                pooling[n, event, position] = 1
            if token.is_answer:
                answers[n] = position
        pooling /= pooling.sum(-1, keepdims=True)
        ids = np.array([tokens[k][1].id for k in kept])
        causal = tuple(label for _, label in demonstrations)
        return Prompt(ids, pooling[:, 0] - pooling[:, 1], pooling[-1], answers, causal)

    def _tokenize(self, text: str) -> tuple[list[int], Array]:
        encoding: Encoding = self.tokenizer.encode(plain(text), add_special_tokens=False)
        if not encoding.ids:  # nothing but characters that the tokenizer drops
            return [self._closing], np.array([[0, len(text)]])
        return encoding.ids, np.array(encoding.offsets)

    def _segment(self, instance: Instance, causal: bool | None) -> list[Token]:
        """`causal` is None for the query."""
        ids, offsets = self._encode(instance.text)
        events = [_tokens_of(offsets, event) for event in (instance.first, instance.second)]
        tokens = []
        for n, token in enumerate(ids):
            distance = min(max(start - n, n + 1 - end, 0) for start, end in events)
            inside = tuple(k for k, (start, end) in enumerate(events) if start <= n < end)
            if causal is None:
                tokens += [self._word(f"<event{k + 1}>") for k in inside if n == events[k][0]]
                tokens.append(Token(token, distance / QUERY_FAVOUR, inside))
                tokens += [self._word(f"</event{k + 1}>") for k in inside if n + 1 == events[k][1]]
            else:
                tokens.append(Token(token, distance, inside))
        if causal is not None and (context := self._settings.demonstration_context) is not None:
            essential = sum(not token.distance for token in tokens)
            tokens = [tokens[n] for n in _nearest(tokens, essential + context)]
        if self._settings.head != "classifier":
            answer = self.mask if causal is None else self.virtual[VIRTUAL[causal]]
            first, second = (map(Token, ids[start:end]) for start, end in events)
            tokens += [self._word("[start]"), *first, Token(answer, is_answer=True), *second]
            tokens.append(self._word("[end]"))
        return [*tokens, Token(self._closing)]

    def _word(self, virtual: str) -> Token:
        return Token(self.virtual[virtual])


def _tokens_of(offsets: Array, event: Range) -> Range:
    first = min(int(np.searchsorted(offsets[:, 1], event[0], "right")), len(offsets) - 1)
    return first, max(int(np.searchsorted(offsets[:, 0], event[1])), first + 1)


def _nearest(tokens: Sequence[Token], limit: int) -> list[int]:
    """The positions of the `limit` tokens nearest to an event, or of all that must stay."""
    limit = max(limit, sum(not token.distance for token in tokens))
    return sorted(sorted(range(len(tokens)), key=lambda n: tokens[n].distance)[:limit])


def collate(prompts: Sequence[Prompt]) -> dict[str, torch.Tensor]:
    arrays = padded([prompt.ids for prompt in prompts])
    length = arrays["ids"].shape[1]
    for name in ("offsets", "events"):
        rows = [np.pad(getattr(p, name), ((0, 0), (0, length - len(p)))) for p in prompts]
        arrays[name] = np.stack(rows)
    arrays["answers"] = np.stack([prompt.answers for prompt in prompts])
    arrays["causal"] = np.array([prompt.causal for prompt in prompts], bool)
    return {name: torch.from_numpy(array) for name, array in arrays.items()}
