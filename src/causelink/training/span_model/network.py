"""The span network: an encoder, a scorer of hinges, and pointers for each hinge.

Hinges are explained in `causelink.spans.decode`. In the shapes, B is the batch, T the tokens,
K the hinges of one window and D the head's width.
"""

import math
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from transformers import PreTrainedModel

from causelink.spans.decode import NO_SIGNAL
from causelink.spans.encode import ENDS_WORD, PRESENT, STARTS_SENTENCE, STARTS_WORD
from causelink.training.adapters import frozen_layers
from causelink.training.layers import attention_padding, require_bert, through_layer
from causelink.training.span_model.screen import Screen, with_neighbours

WIDTH = 256
KEY_WIDTH = 48
HINGES = 48  # a relation takes four tokens at the least, so this leaves none out of a window
MASKED = -1e4
FARTHEST = 64
SUM_SCALE = 0.2  # terms summed over many tokens would otherwise swamp the rest early in training


class Distance(nn.Module):
    """A learnt bias for how many tokens, and how many sentences, lie between two positions."""

    def __init__(self, outputs: int) -> None:
        super().__init__()
        gaps = range(-FARTHEST, FARTHEST + 1)
        steps = [int(math.copysign(int(2.5 * math.log2(1 + abs(gap))), gap)) for gap in gaps]
        self.buckets: Tensor
        self.register_buffer("buckets", torch.tensor(steps) - steps[0], persistent=False)
        self.tokens = nn.Parameter(torch.zeros(2 * steps[-1] + 1, outputs))
        self.sentences = nn.Parameter(torch.zeros(7, outputs))

    def forward(self, tokens: Tensor, sentences: Tensor) -> Tensor:
        """Signed distances [B, M, N] to biases [B, outputs, M, N], scaled up to learn quickly.

        The outputs come second, as ONNX Runtime is slow on arrays whose last axis is short.
        """
        table = 5 * (self.tokens[self.buckets] + self.sentences[:, None]).flatten(0, 1)
        cells = (sentences.clamp(-3, 3) + 3) * (2 * FARTHEST + 1)
        cells = cells + (tokens.clamp(-FARTHEST, FARTHEST) + FARTHEST)
        return F.embedding(cells, table).permute(0, 3, 1, 2)


class SpanNetwork(nn.Module):
    def __init__(self, encoder: PreTrainedModel, domains: int) -> None:
        super().__init__()
        hidden = encoder.config.hidden_size
        self.encoder: Any = encoder
        self.words.requires_grad_(False)  # most words are too rare in the data to learn from it
        self.domain = nn.Parameter(torch.zeros(domains, self.words.shape[1]))
        self.sentence_start = nn.Parameter(torch.zeros(self.words.shape[1]))
        self.dropout = nn.Dropout(0.1)
        self.neighbours = nn.Linear(3 * hidden, WIDTH)
        self.summaries = nn.Linear(hidden, 2 * WIDTH, bias=False)
        self.salience = nn.Linear(hidden, 2)
        self.tagger = nn.Linear(WIDTH, 3)
        self.hinge_keys = nn.Linear(WIDTH, 4 * KEY_WIDTH)
        self.hinge_terms = nn.Linear(WIDTH, 6)
        self.hinge_distance = Distance(2)
        self.order = nn.Embedding(2, WIDTH)
        self.hinge_state = nn.Linear(2 * WIDTH, WIDTH)
        self.pointer_queries = nn.Linear(WIDTH, 6 * KEY_WIDTH)
        self.pointer_keys = nn.Linear(WIDTH, 6 * KEY_WIDTH)
        self.left_distance = Distance(4)
        self.right_distance = Distance(4)
        nn.init.normal_(self.order.weight, std=0.3)
        self.screen: Screen | None = None
        self.screen_layers = 0
        self._frozen = frozen_layers(encoder)
        if self._frozen:
            _drop_nothing(self._layers(slice(self._frozen)))

    def add_screen(self, layers: int) -> None:
        """Judge sentences after this many layers. With 0, there is no screen."""
        self.screen_layers, self.screen = layers, None
        if layers:
            require_bert(self.encoder, "A screen")
            self.screen = Screen(self.encoder.config.hidden_size)

    @property
    def words(self) -> Tensor:
        weight = self.encoder.get_input_embeddings().weight
        assert isinstance(weight, Tensor)
        return weight

    def forward(self, ids: Tensor, features: Tensor, domain: Tensor) -> tuple[Tensor, ...]:
        return self.propose(self.finish(self.begin(ids, features, domain), features), features)

    def propose(self, states: Tensor, features: Tensor) -> tuple[Tensor, ...]:
        """The fields of `Proposals`, each with a batch axis."""
        with torch.autocast(states.device.type, enabled=False):  # running sums need all digits
            return self._propose(states.float(), features)

    def _propose(self, states: Tensor, features: Tensor) -> tuple[Tensor, ...]:
        logits, cells = self.hinge_logits(states, features).flatten(1).topk(HINGES)
        length = states.shape[1]
        hinges = torch.stack([cells % 2, cells // 2 // length, cells // 2 % length], dim=-1)
        # Not sigmoid(), whose ONNX kernel rounds small probabilities to zero and loses their order.
        probabilities = 1 / (1 + (-logits).exp())
        pointers = self.pointer_logits(states, features, hinges).softmax(-1)
        return hinges, probabilities, pointers, self.tagger(states)

    def begin(self, ids: Tensor, features: Tensor, domain: Tensor) -> Tensor:
        """[B, T, H]: the states after any screened or frozen layers, or else the embeddings."""
        words, present = F.embedding(ids, self.words), features[..., PRESENT]
        hints = self.domain[domain][:, None]
        hints = hints + features[..., STARTS_SENTENCE, None] * self.sentence_start
        if self._frozen:  # hints enter above these layers, so that no gradient goes through them
            embedded = self.encoder.embeddings(inputs_embeds=words)
            hidden = self._through(slice(self._frozen), embedded, present) + hints
        elif self.screen:
            hidden = self.encoder.embeddings(inputs_embeds=words + hints)
        else:
            return words + hints
        return self._through(slice(self._frozen, self.screen_layers), hidden, present)

    def finish(self, begun: Tensor, features: Tensor) -> Tensor:
        """[B, T, D]: each token with its two neighbours, and its sentence on either side."""
        present = features[..., PRESENT]
        if done := max(self._frozen, self.screen_layers):
            hidden = self._through(slice(done, None), begun, present)
        else:
            hidden = self.encoder(inputs_embeds=begun, attention_mask=present).last_hidden_state
        hidden = self.dropout(hidden) * present[..., None]
        near = self.neighbours(with_neighbours(hidden))
        return F.gelu(near + self._sentence_summary(hidden, features))

    def _layers(self, which: slice) -> Any:
        return self.encoder.encoder.layer[which]

    def _through(self, layers: slice, hidden: Tensor, present: Tensor) -> Tensor:
        padding = attention_padding(present)
        for layer in self._layers(layers):
            hidden, _ = through_layer(layer, hidden, padding)
        return hidden

    def _sentence_summary(self, hidden: Tensor, features: Tensor) -> Tensor:
        """[B, T, D]: weighted means over a token's sentence up to it, and from it on.

        A hinge often joins a full stop to a "The", which by themselves say little of their spans.
        """
        position, sentence = _positions(features)
        ahead = position[:, None] - position[:, :, None]
        same = (sentence[:, None] == sentence[:, :, None]) * features[:, None, :, PRESENT]
        summary = torch.zeros_like(hidden[..., :1])
        for side, values, salience in zip(
            (ahead <= 0, ahead >= 0),
            self.summaries(hidden).split(WIDTH, dim=-1),
            self.salience(hidden).unbind(-1),
            strict=True,
        ):
            weights = (salience[:, None] + MASKED * (1 - same * side)).softmax(-1)
            summary = summary + weights @ values
        return summary

    def hinge_logits(self, states: Tensor, features: Tensor) -> Tensor:
        """[B, T, T, 2], by last token on the left, first token on the right, and order."""
        keys = _heads(self.hinge_keys(states))
        affinity = keys[:, :2] @ keys[:, 2:].transpose(2, 3)
        left, right, gap = self.hinge_terms(states).transpose(1, 2).split(2, dim=1)
        gap = SUM_SCALE * gap
        gaps = gap.cumsum(-1)
        position, sentence = _positions(features)
        ahead = position[:, None] - position[:, :, None]
        allowed = features[:, :, None, ENDS_WORD] * features[:, None, :, STARTS_WORD] * (ahead > 0)
        logits: Tensor = (
            affinity / math.sqrt(KEY_WIDTH)
            + (left - gaps - 7)[..., None]  # about one pair in a thousand is a hinge
            + (right + gaps - gap)[:, :, None]  # with the line above: `gap` summed between spans
            + self.hinge_distance(ahead, sentence[:, None] - sentence[:, :, None])
            + MASKED * (1 - allowed[:, None])
        )
        return logits.permute(0, 2, 3, 1)

    def pointer_logits(self, states: Tensor, features: Tensor, hinges: Tensor) -> Tensor:
        """[B, K, 4, T] for hinges [B, K, 3]: left start, right end, signal start, signal end."""
        order, left, right = hinges.unbind(-1)
        ends = [states.gather(1, at[..., None].expand(-1, -1, WIDTH)) for at in (left, right)]
        hinge = F.gelu(self.hinge_state(torch.cat(ends, dim=-1)) + self.order(order))
        queries, keys = _heads(self.pointer_queries(hinge)), _heads(self.pointer_keys(states))
        terms = (queries @ keys.transpose(2, 3) / math.sqrt(KEY_WIDTH)).unbind(1)

        position, sentence = _positions(features)
        from_left, from_right = (position[:, None] - at[..., None] for at in (left, right))
        past_left, past_right = (
            sentence[:, None] - sentence.gather(1, at)[..., None] for at in (left, right)
        )
        bias: Tensor = self.left_distance(from_left, past_left)
        bias = bias + self.right_distance(from_right, past_right)
        # An outer end also scores the tokens that it takes into the span.
        in_left = SUM_SCALE * terms[4] * (from_left <= 0)
        in_right = SUM_SCALE * terms[5] * (from_right >= 0)
        logits = torch.stack(
            [terms[0] + in_left - in_left.cumsum(-1), terms[1] + in_right.cumsum(-1), *terms[2:4]],
            dim=1,
        )
        starts, finishes = features[:, None, :, STARTS_WORD], features[:, None, :, ENDS_WORD]
        # A span stays inside one sentence, and the signal in the sentence of either span.
        with_left, with_right = past_left == 0, past_right == 0
        marker = position[:, None] == NO_SIGNAL
        allowed = torch.stack(
            [
                starts * (from_left <= 0) * with_left,
                finishes * (from_right >= 0) * with_right,
                starts * (with_left | with_right) + marker,
                finishes * (with_left | with_right) + marker,
            ],
            dim=1,
        )
        masked: Tensor = logits + bias + MASKED * (1 - allowed)
        return masked.transpose(1, 2)


def _drop_nothing(layers: Any) -> None:
    """Dropout is slow on a processor, and frozen layers cannot overfit."""
    for module in layers.modules():
        if isinstance(module, nn.Dropout):
            module.p = 0


def _heads(projected: Tensor) -> Tensor:
    """[B, N, heads * KEY_WIDTH] to [B, heads, N, KEY_WIDTH]."""
    return projected.reshape(projected.shape[0], projected.shape[1], -1, KEY_WIDTH).transpose(1, 2)


def _positions(features: Tensor) -> tuple[Tensor, Tensor]:
    """Each token's position [1, T] and the number of its sentence [B, T]."""
    position = torch.arange(features.shape[1], device=features.device)[None]
    return position, features[..., STARTS_SENTENCE].cumsum(1).long()
