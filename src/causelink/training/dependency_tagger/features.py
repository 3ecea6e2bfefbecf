"""A text and its parse as the arrays that the tagger reads."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import torch
from tokenizers import Tokenizer

from causelink.spans.encode import Array, word_offsets
from causelink.text.words import plain
from causelink.training.dependency_tagger.settings import TaggerSettings
from causelink.training.loop import Batch
from causelink.training.parsing.parse import ROOT, Parse

# The Penn Treebank's 36 tags, its punctuation, and the web treebanks' additions.
_TAGS = """
    CC CD DT EX FW IN JJ JJR JJS LS MD NN NNS NNP NNPS PDT POS PRP PRP$ RB RBR RBS RP SYM TO UH
    VB VBD VBG VBN VBP VBZ WDT WP WP$ WRB . , : `` '' -LRB- -RRB- $ ADD AFX GW HYPH NFP XX
"""
TAGS = {tag: index for index, tag in enumerate(_TAGS.split(), 1)}
POS_SIZE = len(TAGS) + 1  # 0 stands for any other tag, the markers and the prefix


@dataclass(frozen=True)
class Encoded:
    """T tokens: a marker, the relation's number if it has one, the text's N tokens, a marker."""

    ids: Array  # [T]
    tags: Array  # [T]
    edges: Array  # [T, T], true at [dependent, head]
    text: slice
    """Where the N tokens of the text lie among the T."""
    offsets: Array  # [N, 2], the characters of the whole word that the token is part of
    cut: bool
    """Whether the text goes on past the length limit."""

    def __len__(self) -> int:
        return len(self.ids)


class TextEncoder:
    def __init__(self, tokenizer: Tokenizer, settings: TaggerSettings) -> None:
        tokenizer.no_truncation()
        tokenizer.no_padding()
        tokenizer.encode_special_tokens = True
        self.tokenizer, self._settings = tokenizer, settings
        self._opening, self._closing = tokenizer.encode("").ids

    def __call__(self, text: str, parse: Parse, number: int | None) -> Encoded:
        prefix = self.tokenizer.encode("" if number is None else str(number)).ids[1:-1]
        readable = plain(text)
        encoding = self.tokenizer.encode(readable, add_special_tokens=False)
        room = self._settings.max_tokens - 2 - len(prefix)
        pieces = encoding.offsets[:room] if text.strip() else []
        ids = np.array([self._opening, *prefix, *encoding.ids[: len(pieces)], self._closing])
        own = slice(1 + len(prefix), len(ids) - 1)
        tags, edges = np.zeros(len(ids), dtype=int), np.zeros((len(ids), len(ids)), dtype=bool)
        if pieces and parse:
            spans, words = np.array(pieces), np.array([(w.start, w.end) for w in parse])
            # [N, words]. A piece and a word belong together if they share a character.
            part_of = (spans[:, :1] < words[:, 1]) & (words[:, 0] < spans[:, 1:])
            word_tags = np.array([TAGS.get(word.tag, 0) for word in parse])
            tags[own] = word_tags[part_of.argmax(axis=1)] * part_of.any(axis=1)
            members = part_of.astype(np.float32)
            edges[own, own] = members @ self._word_edges(parse) @ members.T > 0
        offsets = word_offsets(readable, pieces) if pieces else np.zeros((0, 2), dtype=int)
        return Encoded(ids, tags, edges, own, offsets, cut=len(encoding.ids) > room)

    def _word_edges(self, parse: Parse) -> Array:
        pairs = [(word.head, n) for n, word in enumerate(parse) if word.head != ROOT]
        if self._settings.join_sentences:
            pairs += pairwise(n for n, word in enumerate(parse) if word.head == ROOT)
        edges = np.zeros((len(parse), len(parse)), dtype=np.float32)
        for head, dependent in pairs:
            edges[dependent, head] = 1
        return edges + edges.T if self._settings.reverse_edges else edges


def collate(texts: Sequence[Encoded]) -> Batch:
    """Pad into `ids`, `present` and `tags` [B, T], and `edges` [B, T, T]."""
    shape = len(texts), max(map(len, texts))
    arrays = {name: np.zeros(shape, dtype=np.int64) for name in ("ids", "present", "tags")}
    arrays["edges"] = np.zeros((*shape, shape[1]), dtype=bool)
    for row, text in enumerate(texts):
        used = slice(len(text))
        arrays["ids"][row, used], arrays["tags"][row, used] = text.ids, text.tags
        arrays["present"][row, used] = 1
        arrays["edges"][row, used, used] = text.edges
    return {name: torch.from_numpy(array) for name, array in arrays.items()}
