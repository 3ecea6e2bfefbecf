"""Labelled documents as blocks of events with their targets."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import permutations

import numpy as np

from causelink.document import AnnotatedDocument, EventLabels
from causelink.event_evaluation import event_text, every_link, stored_links
from causelink.events.candidates import Block, plan_blocks
from causelink.events.pieces import BEGIN, INSIDE, OUTSIDE, Piece, PieceEncoder
from causelink.scoring.events import GOLD, PREDICTED, count_links, labels_of, sentence_finder
from causelink.spans.encode import Array
from causelink.spans.finder import Domain
from causelink.training.event_model.linker import GROWTH

UNSCORED = -100
COVERAGE = 0.995


@dataclass(frozen=True)
class Example:
    domain: int
    pieces: dict[int, Piece]
    tags: dict[int, Array]  # [N + 2] for each piece
    block: Block | None = None
    pairs: Array | None = None  # [P, 2], the block's pairs that have a label
    answers: Array | None = None  # [P, 3], which of none, forward and backward are right
    doubts: Array | None = None  # [P], the chance that "none" is right instead
    coreference: Array | None = None  # [M, M], 1, 0 or UNSCORED

    def __len__(self) -> int:
        return sum(map(len, self.pieces.values()))

    @property
    def is_causal(self) -> bool:
        return self.answers is not None and not self.answers[:, 0].all()


def needed_window(documents: Sequence[AnnotatedDocument]) -> int:
    """The fewest sentences that hold nearly all links."""
    gaps = [
        abs(sentence(a) - sentence(b)) * (not labels_of(document).within_sentence)
        for document in documents
        for sentence in [sentence_finder(document)]
        for a, b in stored_links(document)
    ]
    return int(np.quantile(gaps or [0], COVERAGE, method="lower"))


def link_rates(documents: Sequence[AnnotatedDocument]) -> list[float]:
    """What `levelled` needs to give these documents their number of links, within and across."""
    counts = np.array([count_links(document, every_link(document)) for document in documents])
    sizes = (counts[..., PREDICTED] ** GROWTH).sum(axis=0)
    rates: list[float] = (counts[..., GOLD].sum(axis=0) / sizes.clip(min=1)).round(4).tolist()
    return rates


def make_examples(
    document: AnnotatedDocument, encoder: PieceEncoder, domain: Domain
) -> Iterator[Example]:
    """One for each block. The first also teaches that the sentences without events have none."""
    labels, pieces = labels_of(document), encoder(event_text(document))
    tags, first = {}, 0
    for number, piece in enumerate(pieces):
        tags[number], first = _tags(piece, labels, first), first + len(piece.events)
    empty = [n for n, piece in enumerate(pieces) if not piece.events and labels.marks == "all"]
    for block in plan_blocks(pieces, 0 if labels.within_sentence else domain.window):
        own, empty = [number for number, *_ in block.shares] + empty, []
        known = [p for p in (block.first + block.scored).tolist() if tuple(p) not in labels.unknown]
        answers = [
            (not labels.linked(a, b), (a, b) in labels.links, (b, a) in labels.links)
            for a, b in known
        ]
        doubts = [1 - labels.scores.get((a, b), labels.scores.get((b, a), 1)) for a, b in known]
        yield Example(
            domain.index,
            {n: pieces[n] for n in own},
            {n: tags[n] for n in own},
            block,
            np.array(known, dtype=np.int64).reshape(-1, 2) - block.first,
            np.array(answers, dtype=bool).reshape(-1, 3),
            np.array(doubts, dtype=np.float32),
            _coreference(labels, block),
        )
    if empty:
        yield Example(domain.index, {n: pieces[n] for n in empty}, {n: tags[n] for n in empty})


def with_masked_events(example: Example, mask_id: int) -> Example:
    """Half of the mentions hidden, always the same ones, so that frozen layers can be cached."""
    pieces = {}
    for number, piece in example.pieces.items():
        ids, rng = piece.ids.copy(), random.Random(piece.ids.tobytes())
        for start, end in piece.events:
            if rng.random() < 0.5:
                ids[start:end] = mask_id
        pieces[number] = replace(piece, ids=ids)
    tags = {number: np.full_like(row, UNSCORED) for number, row in example.tags.items()}
    return replace(example, pieces=pieces, tags=tags, coreference=None)


def _tags(piece: Piece, labels: EventLabels, first: int) -> Array:
    """`first` is the number of the piece's first event."""
    if labels.marks == "none":
        return np.full(len(piece), UNSCORED)
    tags = np.full(len(piece), OUTSIDE)
    for event, (start, end) in enumerate(piece.events, first):
        if labels.marks != "linked" or any(event in link for link in labels.links):
            tags[start], tags[start + 1 : end] = BEGIN, INSIDE
        elif event in labels.doubtful:
            tags[start:end] = UNSCORED
    tags[~np.pad(piece.word_starts, 1)] = UNSCORED
    return tags


def _coreference(labels: EventLabels, block: Block) -> Array | None:
    """Nothing is known of two mentions that both belong to no chain."""
    if not labels.chains:
        return None
    inside = range(block.first, block.first + len(block.near))
    chains = [[n - block.first for n in chain if n in inside] for chain in labels.chains]
    targets = np.full(block.near.shape, UNSCORED, np.float32)
    chained = [n for chain in chains for n in chain]
    targets[chained] = targets[:, chained] = 0
    for pair in (pair for chain in chains for pair in permutations(chain, 2)):
        targets[pair] = 1
    return np.where(block.together, np.float32(UNSCORED), targets)
