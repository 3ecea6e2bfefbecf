"""Cut a text into the pieces that the event network reads, and find events in them."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from tokenizers import Tokenizer

from causelink.events.linker import EventText
from causelink.spans.encode import Array, word_offsets
from causelink.text.sentences import sentence_ranges
from causelink.text.words import Range, plain, trim

OUTSIDE, BEGIN, INSIDE = range(3)


@dataclass(frozen=True, slots=True)
class Piece:
    """A sentence, or part of an over-long one: N tokens between the tokenizer's two markers."""

    sentence: int
    ids: Array  # [N + 2]
    offsets: Array  # [N, 2], each token's characters
    words: Array  # [N, 2], the characters of the whole word that the token is part of
    events: tuple[Range, ...] = ()
    """The tokens of its events, as ranges in `ids`."""

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def word_starts(self) -> Array:
        """[N] true for the first token of each word."""
        return np.concatenate([[True], self.words[1:, 0] >= self.words[:-1, 1]])

    def pooling(self) -> Array:
        """[E, N + 2] weights that average the tokens of each event."""
        weights = np.zeros((len(self.events), len(self)), np.float32)
        for row, (start, end) in zip(weights, self.events, strict=True):
            row[start:end] = 1 / (end - start)
        return weights


class PieceEncoder:
    def __init__(self, tokenizer: Tokenizer, max_tokens: int) -> None:
        tokenizer.no_truncation()
        tokenizer.no_padding()
        tokenizer.encode_special_tokens = True  # "[SEP]" in a user's text is text
        self.tokenizer, self.max_tokens = tokenizer, max_tokens
        self._opening, self._closing = tokenizer.encode("").ids

    def __call__(self, source: EventText) -> list[Piece]:
        """Pieces that cover the text, with its events placed in them if it has any."""
        sentences = sentence_ranges(source.text) if source.sentences is None else source.sentences
        pieces = list(self._pieces(plain(source.text), sentences))
        events = [trim(source.text, *event) for event in source.events or ()]
        return _with_events(pieces, events) if pieces and events else pieces

    def _pieces(self, text: str, sentences: Sequence[Range]) -> Iterator[Piece]:
        for number, (start, end) in enumerate(sentences):
            encoding = self.tokenizer.encode(text[start:end], add_special_tokens=False)
            if not (ids := encoding.ids):
                continue
            offsets = start + np.array(encoding.offsets)
            words = start + word_offsets(text[start:end], encoding.offsets)
            parts = -(-len(ids) // self.max_tokens)
            for a, b in pairwise(len(ids) * n // parts for n in range(parts + 1)):
                marked = np.array([self._opening, *ids[a:b], self._closing], dtype=np.int64)
                yield Piece(number, marked, offsets[a:b], words[a:b])


def _with_events(pieces: list[Piece], events: Sequence[Range]) -> list[Piece]:
    """An event belongs to the piece of its first token, and has at least one token."""
    ends = [int(piece.offsets[-1, 1]) for piece in pieces]
    placed: list[list[Range]] = [[] for _ in pieces]
    for start, end in events:
        n = min(bisect_right(ends, start), len(pieces) - 1)
        offsets = pieces[n].offsets
        first = min(int(np.searchsorted(offsets[:, 1], start, side="right")), len(offsets) - 1)
        last = max(int(np.searchsorted(offsets[:, 0], end)), first + 1)
        placed[n].append((first + 1, last + 1))
    return [replace(piece, events=tuple(own)) for piece, own in zip(pieces, placed, strict=True)]


def padded(rows: Sequence[Array]) -> dict[str, Array]:
    """Token ids as `ids` [B, T], with `present` [B, T] at 1 where there is no padding."""
    ids = np.zeros((len(rows), max(map(len, rows))), np.int64)
    present = np.zeros(ids.shape, np.float32)
    for n, row in enumerate(rows):
        ids[n, : len(row)], present[n, : len(row)] = row, 1
    return {"ids": ids, "present": present}
