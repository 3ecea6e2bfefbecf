"""Texts to scored pairs of events, through any backend that runs the two event networks."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from causelink.events.candidates import Block, describe, plan_blocks
from causelink.events.linker import Candidates, EventText
from causelink.events.mentions import event_characters, with_detected_events
from causelink.events.pieces import Piece, PieceEncoder, padded
from causelink.spans.encode import Array, batches_by_length
from causelink.spans.finder import BATCH_TOKENS, Backend, Domain
from causelink.threads import in_threads

Described = dict[int, tuple[Array, Array]]


@dataclass(frozen=True)
class EventFinder:
    encoder: PieceEncoder
    read: Backend
    """Takes `padded` ids and `domain` [1]. Returns token vectors, tags and syntax."""
    link: Backend
    """Takes a block. Returns [M, M] probabilities that each row's event causes each column's."""
    workers: int = 1
    batch_tokens: int = BATCH_TOKENS

    def __call__(
        self,
        texts: Sequence[EventText],
        domain: Domain,
        advance: Callable[[float], None] | None = None,
    ) -> list[Candidates]:
        pieces = [self.encoder(source) for source in texts]
        described: list[Described] = [{} for _ in texts]
        wanted = [
            (n, k)
            for n, source in enumerate(texts)
            for k, piece in enumerate(pieces[n])
            if source.events is None or piece.events
        ]
        lengths = [len(pieces[n][k]) for n, k in wanted]
        total, index = sum(lengths), np.array([domain.index])

        def read(batch: list[int]) -> float:
            chosen = [wanted[i] for i in batch]
            outputs = self.read(padded([pieces[n][k].ids for n, k in chosen]) | {"domain": index})
            for (n, k), tokens, tags, syntax in zip(chosen, *outputs, strict=True):
                if texts[n].events is None:
                    pieces[n][k] = with_detected_events(pieces[n][k], tags)
                described[n][k] = describe(pieces[n][k], pieces[n][k].pooling(), tokens, syntax)
            return sum(lengths[i] for i in batch) / total

        batches = list(batches_by_length(lengths, self.batch_tokens))
        for share in in_threads(read, batches, self.workers):
            if advance:
                advance(share)
        return self._candidates(texts, pieces, described, domain)

    def _candidates(
        self,
        texts: Sequence[EventText],
        pieces: list[list[Piece]],
        described: list[Described],
        domain: Domain,
    ) -> list[Candidates]:
        def link(job: tuple[int, Block]) -> tuple[int, Array, Array]:
            n, block = job
            (causes,) = self.link(_link_inputs(block, described[n], domain))
            earlier, later = block.scored.T
            both = np.stack([causes[earlier, later], causes[later, earlier]], 1)
            return n, block.first + block.scored, both

        jobs = (
            (n, block)
            for n, source in enumerate(texts)
            for block in plan_blocks(pieces[n], 0 if source.within_sentence else domain.window)
            if len(block.scored)
        )
        pairs = [[np.zeros((0, 2), int)] for _ in texts]
        probabilities = [[np.zeros((0, 2), np.float32)] for _ in texts]
        for n, own_pairs, own_probabilities in in_threads(link, jobs, self.workers):
            pairs[n].append(own_pairs)
            probabilities[n].append(own_probabilities)
        found = []
        for n, source in enumerate(texts):
            events = source.events
            if events is None:
                events = [event for piece in pieces[n] for event in event_characters(piece)]
            found.append(Candidates(events, *map(np.concatenate, (pairs[n], probabilities[n]))))
        return found


def _link_inputs(block: Block, described: Described, domain: Domain) -> dict[str, Array]:
    some_vectors, some_syntax = described[block.shares[0][0]]
    vectors = np.zeros((len(block.near), some_vectors.shape[1]), np.float32)
    syntax = np.zeros((len(some_syntax), *block.near.shape), np.float32)
    block.fill(described, vectors, syntax)
    inputs = {"vectors": vectors, "syntax": syntax, **block.layout()}
    return inputs | {"domain": np.array([domain.index])}
