"""Turn text into the windows that the span network reads, in training and extraction alike."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from causelink.text.sentences import sentence_ranges
from causelink.text.windows import plan_windows
from causelink.text.words import plain, word_ranges

Array = NDArray[Any]

PRESENT, STARTS_WORD, ENDS_WORD, STARTS_SENTENCE = range(4)
MIN_BATCH_LENGTH = 8  # so that the network always has enough token pairs to rank


@dataclass(frozen=True, slots=True)
class Window:
    """T tokens, the first and last of which are the tokenizer's own markers."""

    ids: Array  # [T]
    features: Array  # [T, 4], true or false for PRESENT, STARTS_WORD, ENDS_WORD, STARTS_SENTENCE
    offsets: Array  # [T, 2], the characters of the whole word that the token is part of

    def __len__(self) -> int:
        return len(self.ids)


class WindowEncoder:
    def __init__(self, tokenizer: Tokenizer, *, window_tokens: int, max_tokens: int) -> None:
        tokenizer.no_truncation()
        tokenizer.no_padding()
        tokenizer.encode_special_tokens = True  # "[SEP]" in a user's text is text
        self.tokenizer = tokenizer
        self._opening, self._closing = tokenizer.encode("").ids
        self.window_tokens, self.max_tokens = window_tokens, max_tokens

    def __call__(self, text: str) -> list[Window]:
        """Overlapping windows that cover the whole of `text`."""
        ids: list[int] = []
        pieces: list[Array] = []
        edges = [0]
        readable = plain(text)
        for start, end in sentence_ranges(text):
            encoding = self.tokenizer.encode(readable[start:end], add_special_tokens=False)
            if encoding.ids:
                ids += encoding.ids
                pieces.append(start + word_offsets(readable[start:end], encoding.offsets))
                edges.append(len(ids))
        if not ids:
            return []
        offsets = np.concatenate(pieces)
        features = np.ones((len(ids), 4), dtype=bool)
        features[1:, STARTS_WORD] = features[:-1, ENDS_WORD] = offsets[1:, 0] >= offsets[:-1, 1]
        features[:, STARTS_SENTENCE] = False
        features[edges[:-1], STARTS_SENTENCE] = True
        marker = np.array([[True, False, False, False]])
        return [
            Window(
                np.array([self._opening, *ids[a:b], self._closing], dtype=np.int64),
                np.concatenate([marker, features[a:b], marker]),
                np.concatenate([offsets[a : a + 1], offsets[a:b], offsets[b - 1 : b]]),
            )
            for a, b in plan_windows(edges, self.window_tokens, self.max_tokens)
        ]


def word_offsets(sentence: str, token_offsets: list[tuple[int, int]]) -> Array:
    """Widen each token's characters to the words that it touches."""
    words, tokens = np.array(word_ranges(sentence)), np.array(token_offsets)
    first = np.searchsorted(words[:, 1], tokens[:, 0], side="right").clip(max=len(words) - 1)
    last = np.maximum(np.searchsorted(words[:, 0], tokens[:, 1], side="left") - 1, first)
    return np.stack([words[first, 0], words[last, 1]], axis=1)


def batches_by_length(lengths: Sequence[float], batch_tokens: int) -> Iterator[list[int]]:
    """Group indexes of similar length, each group holding about `batch_tokens` once padded."""
    batch: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and (len(batch) + 1) * lengths[index] > batch_tokens:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch


def network_inputs(windows: Sequence[Window], domains: Sequence[int]) -> dict[str, Array]:
    """Pad windows into `ids` [B, T], `features` [B, T, 4] and `domain` [B]."""
    features = padded_features(windows)
    ids = np.zeros(features.shape[:2], dtype=np.int64)
    for row, window in zip(ids, windows, strict=True):
        row[: len(window)] = window.ids
    return {"ids": ids, "features": features, "domain": np.array(domains, dtype=np.int64)}


def padded_features(windows: Sequence[Window]) -> Array:
    features = np.zeros((len(windows), max(MIN_BATCH_LENGTH, *map(len, windows)), 4), np.float32)
    for row, window in zip(features, windows, strict=True):
        row[: len(window)] = window.features
    return features
