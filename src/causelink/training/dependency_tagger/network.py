"""The tagger's network. In the shapes, B is the batch and T the tokens."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence
from transformers import PreTrainedModel

from causelink.training.dependency_tagger.features import POS_SIZE
from causelink.training.dependency_tagger.labels import LABELS, START
from causelink.training.dependency_tagger.settings import TaggerSettings


class SageLayer(nn.Module):
    """GraphSAGE with mean aggregation, on a dense matrix of edges."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.neighbours = nn.Linear(inputs, outputs)
        self.own = nn.Linear(inputs, outputs, bias=False)

    def forward(self, nodes: Tensor, edges: Tensor) -> Tensor:
        """`edges` [B, T, T] is true at [target, source]."""
        shares = edges.to(nodes.dtype) / edges.sum(-1, keepdim=True).clamp(min=1)
        mixed: Tensor = self.neighbours(shares @ nodes) + self.own(nodes)
        return mixed


class GraphModule(nn.Module):
    def __init__(self, inputs: int, settings: TaggerSettings) -> None:
        super().__init__()
        self._node_features, width = settings.node_features, settings.graph_output
        self.first = SageLayer(inputs if settings.node_features else 1, settings.graph_hidden)
        self.dropout = nn.Dropout(settings.dropout)
        self.second = SageLayer(settings.graph_hidden, width)
        self.bilstm = None
        if settings.bilstm:
            self.bilstm = nn.LSTM(width, width // 2, batch_first=True, bidirectional=True)

    def forward(self, tokens: Tensor, edges: Tensor, present: Tensor) -> Tensor:
        inputs = tokens if self._node_features else torch.ones_like(tokens[..., :1])
        nodes: Tensor = self.second(self.dropout(F.relu(self.first(inputs, edges))), edges)
        if self.bilstm is None:
            return nodes
        lengths = present.sum(1).cpu()
        packed = pack_padded_sequence(nodes, lengths, batch_first=True, enforce_sorted=False)
        return pad_packed_sequence(self.bilstm(packed)[0], True, total_length=nodes.shape[1])[0]


class TaggerNetwork(nn.Module):
    def __init__(self, encoder: PreTrainedModel, settings: TaggerSettings) -> None:
        super().__init__()
        self._pos = settings.pos
        width = encoder.config.hidden_size + POS_SIZE * settings.pos
        self.encoder = encoder
        self.dropout = nn.Dropout(settings.dropout)
        self.graph = GraphModule(width, settings) if settings.graph else None
        self.classifier = nn.Linear(width + settings.graph_output * settings.graph, len(LABELS))
        self.transitions: Tensor
        self.register_buffer("transitions", torch.zeros(START + 1, len(LABELS)))

    def forward(self, ids: Tensor, present: Tensor, tags: Tensor, edges: Tensor) -> Tensor:
        """[B, T, 5] logits."""
        tokens = self.dropout(self.encoder(ids, attention_mask=present).last_hidden_state)
        if self._pos:
            tokens = torch.cat([tokens, F.one_hot(tags, POS_SIZE).to(tokens.dtype)], dim=-1)
        if self.graph is not None:
            tokens = torch.cat([tokens, self.graph(tokens, edges, present)], dim=-1)
        logits: Tensor = self.classifier(tokens)
        return logits
