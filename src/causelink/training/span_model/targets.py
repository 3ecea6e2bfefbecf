"""Gold relations as token positions, and the loss against them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch.nn import functional as F

from causelink.document import AnnotatedDocument
from causelink.result import Relation, Span
from causelink.scoring.overlap import unique
from causelink.spans.decode import CAUSE_FIRST, EFFECT_FIRST, NO_SIGNAL
from causelink.spans.encode import (
    ENDS_WORD,
    PRESENT,
    STARTS_SENTENCE,
    STARTS_WORD,
    Window,
    WindowEncoder,
    network_inputs,
)
from causelink.training.loop import Batch
from causelink.training.span_model.network import SpanNetwork
from causelink.training.span_model.screen import sentence_members

UNKNOWN = -100
POINTER_WEIGHTS = (1.0, 1.0, 0.4, 0.4)
TAG_WEIGHT = 0.1
SCREEN_WEIGHT = 0.5


@dataclass(frozen=True)
class Example:
    window: Window
    domain: int
    rows: list[tuple[int, ...]]
    """One per relation: its hinge (three numbers), then its four pointers."""
    marks_signals: bool
    chances: list[float]
    """For each row, 1 or a teacher's score."""


def make_examples(
    document: AnnotatedDocument, encoder: WindowEncoder, domain: int, *, soft: bool = False
) -> tuple[list[Example], int]:
    """An example per window, and the number of relations that no window can express.

    If `soft`, the relations' scores are learnt too.
    """
    relations = unique(document.relations)
    placed: set[Relation] = set()
    examples = []
    for window in encoder(document.text):
        rows = {r: row for r in relations if (row := _row(window, r, document.marks_signals))}
        placed.update(rows)
        chances = [relation.score if soft else 1.0 for relation in rows]
        examples.append(Example(window, domain, [*rows.values()], document.marks_signals, chances))
    return examples, len(relations) - len(placed)


def _row(window: Window, relation: Relation, marks_signals: bool) -> tuple[int, ...] | None:
    cause, effect = _tokens(window, relation.cause), _tokens(window, relation.effect)
    if not cause or not effect:
        return None
    left, right = sorted((cause, effect))
    if left[1] >= right[0]:
        return None
    # The network keeps a span inside one sentence, so a longer one is learnt up to that edge.
    sentence = window.features[:, STARTS_SENTENCE].cumsum()
    with_left, with_right = sentence == sentence[left[1]], sentence == sentence[right[0]]
    start = np.flatnonzero(with_left & window.features[:, STARTS_WORD])
    end = np.flatnonzero(with_right & window.features[:, ENDS_WORD])
    if not (len(start) and len(end) and start[0] <= left[1] and right[0] <= end[-1]):
        return None
    signal = relation.signal and _tokens(window, relation.signal)
    if not signal or not (with_left | with_right)[list(signal)].all():
        signal = (NO_SIGNAL if marks_signals and not relation.signal else UNKNOWN,) * 2
    order = CAUSE_FIRST if left == cause else EFFECT_FIRST
    return order, left[1], right[0], max(left[0], start[0]), min(right[1], end[-1]), *signal


def _tokens(window: Window, span: Span) -> tuple[int, int] | None:
    """The first and last token of the words that the span touches, if it is inside the window."""
    if span.start < window.offsets[0, 0] or span.end > window.offsets[-1, 1]:
        return None
    inside = (window.offsets[:, 1] > span.start) & (window.offsets[:, 0] < span.end)
    starts, ends = (
        np.flatnonzero(inside & window.features[:, f]) for f in (STARTS_WORD, ENDS_WORD)
    )
    if len(starts) and len(ends) and starts[0] <= ends[-1]:
        return int(starts[0]), int(ends[-1])
    return None


def collate(examples: Sequence[Example]) -> Batch:
    inputs = network_inputs([e.window for e in examples], [e.domain for e in examples])
    most = max(1, *(len(example.rows) for example in examples))
    rows = np.full((len(examples), most, 7), UNKNOWN, dtype=np.int64)
    chances = np.zeros(rows.shape[:2], dtype=np.float32)
    tags = np.zeros((*inputs["ids"].shape, 3), dtype=np.float32)  # cause, effect, signal
    tag_weights = np.repeat(inputs["features"][..., PRESENT, None], 3, axis=-1)
    for n, example in enumerate(examples):
        tag_weights[n, :, 2] *= example.marks_signals
        # The surest relation comes last, so that its tags stand.
        for k, (chance, row) in enumerate(sorted(zip(example.chances, example.rows, strict=True))):
            chances[n, k] = chance
            rows[n, k] = order, left_end, right_start, left_start, right_end, first, last = row
            tags[n, left_start : left_end + 1, order] = chance
            tags[n, right_start : right_end + 1, 1 - order] = chance
            if first > NO_SIGNAL:
                tags[n, first : last + 1, 2] = chance
    arrays = inputs | {"rows": rows, "chances": chances, "tags": tags, "tag_weights": tag_weights}
    return {name: torch.from_numpy(array) for name, array in arrays.items()}


def span_loss(network: SpanNetwork, batch: Batch) -> torch.Tensor:
    """Per 50 tokens: a yes-or-no loss on every token pair, and pointer losses at gold hinges.

    Tagging tokens as cause, effect or signal is a side task, and so is the screen.
    """
    begun = network.begin(batch["ids"], batch["features"], batch["domain"])
    states = network.finish(begun, batch["features"])
    with torch.autocast(states.device.type, enabled=False):  # running sums need all their digits
        return _head_loss(network, begun.float(), states.float(), batch)


def _head_loss(
    network: SpanNetwork, begun: torch.Tensor, states: torch.Tensor, batch: Batch
) -> torch.Tensor:
    features, rows = batch["features"], batch["rows"]
    logits = network.hinge_logits(states, features)
    gold = torch.zeros_like(logits)
    window, k = torch.nonzero(rows[..., 0] != UNKNOWN, as_tuple=True)
    order, left, right = rows[window, k, :3].unbind(-1)
    gold[window, left, right, order] = batch["chances"][window, k]
    hinge_loss = F.binary_cross_entropy_with_logits(logits, gold, reduction="sum")

    pointers = network.pointer_logits(states, features, rows[..., :3].clamp(min=0))
    pointer_loss = F.cross_entropy(
        pointers.flatten(0, 2), rows[..., 3:].flatten(), ignore_index=UNKNOWN, reduction="none"
    ).view(-1, 4) @ pointers.new_tensor(POINTER_WEIGHTS)
    tag_loss = F.binary_cross_entropy_with_logits(
        network.tagger(states), batch["tags"], batch["tag_weights"], reduction="sum"
    )
    total = hinge_loss + pointer_loss @ batch["chances"].flatten() + TAG_WEIGHT * tag_loss
    if network.screen:
        total = total + SCREEN_WEIGHT * _screen_loss(network.screen(begun, features), batch)
    return 50 * total / features[..., PRESENT].sum()


def _screen_loss(logits: torch.Tensor, batch: Batch) -> torch.Tensor:
    members = sentence_members(batch["features"])
    position = torch.arange(members.shape[2], device=members.device)
    left_start, right_end = batch["rows"][..., 3:5, None].unbind(2)
    inside = (left_start <= position) * (position <= right_end) * batch["chances"][..., None]
    needed, real = (members * inside.amax(1, keepdim=True)).amax(-1), members.amax(-1)
    return F.binary_cross_entropy_with_logits(logits, needed, real, reduction="sum")
