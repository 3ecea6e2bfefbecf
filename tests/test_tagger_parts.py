"""The tagger's pieces, each against an independent answer."""

from itertools import pairwise, product

import numpy as np
import pytest
import torch
from helpers import relation
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import Tokenizer, models, pre_tokenizers, processors
from torch_geometric.nn import SAGEConv

from causelink.training.dependency_tagger import labels as bio
from causelink.training.dependency_tagger.features import POS_SIZE, TAGS, TextEncoder
from causelink.training.dependency_tagger.network import GraphModule, SageLayer
from causelink.training.dependency_tagger.settings import TaggerSettings
from causelink.training.dependency_tagger.tagger import to_spans
from causelink.training.parsing.parse import ROOT, Word

TEXT = "rainfall ended. play"
PARSE = [
    Word(0, 8, "NN", 1),
    Word(9, 14, "VBD", ROOT),
    Word(14, 15, ".", 1),
    Word(16, 20, "?", ROOT),
]


def encoder(**settings):
    pieces = ["[UNK]", "[CLS]", "[SEP]", "rain", "##fall", "end", "##ed", ".", "play", "2"]
    tokenizer = Tokenizer(models.WordPiece({piece: n for n, piece in enumerate(pieces)}))
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 2), ("[CLS]", 1))
    return TextEncoder(tokenizer, TaggerSettings(encoder="", **settings))


def arrows(encoded):
    return {(int(head), int(dependent)) for dependent, head in np.argwhere(encoded.edges)}


def test_every_piece_of_a_head_points_to_every_piece_of_its_dependent():
    encoded = encoder()(TEXT, PARSE, None)
    assert arrows(encoded) == {*product((3, 4), (1, 2, 5))}
    assert list(encoded.tags) == [0, *(TAGS[t] for t in ["NN", "NN", "VBD", "VBD", "."]), 0, 0]
    assert POS_SIZE == 51


def test_the_seventh_recipe_joins_roots_and_reverses_edges():
    forward = {*product((3, 4), (1, 2, 5, 6))}
    assert arrows(encoder(join_sentences=True)(TEXT, PARSE, None)) == forward
    both = encoder(join_sentences=True, reverse_edges=True)(TEXT, PARSE, None)
    assert arrows(both) == forward | {(b, a) for a, b in forward}


def test_the_number_is_a_prefix_and_counts_against_the_limit():
    assert not encoder(max_tokens=8)(TEXT, PARSE, None).cut
    numbered = encoder(max_tokens=8)(TEXT, PARSE, 2)
    assert list(numbered.ids) == [1, 9, 3, 4, 5, 6, 7, 2] and numbered.cut
    assert arrows(numbered) == {*product((4, 5), (2, 3, 6))}


def test_labels_and_spans_go_there_and_back():
    offsets = encoder()(TEXT, PARSE, None).offsets
    labels = bio.bio_labels(offsets, relation(TEXT, "rainfall ended", "play"))
    assert list(labels) == [1, 2, 2, 2, 0, 3]
    assert to_spans(TEXT, offsets, labels).words == ("rainfall ended", "play")


def test_the_longest_run_wins_and_a_word_is_never_shared():
    offsets = encoder()(TEXT, PARSE, None).offsets
    assert to_spans(TEXT, offsets, np.array([1, 3, 4, 4, 0, 3])).words == ("rainfall", "ended")
    assert to_spans(TEXT, offsets, np.zeros(6, dtype=int)) == (None, None)


def test_transitions_are_counted():
    table = bio.count_transitions([np.array([1, 2, 2, 0]), np.array([0, 1, 2, 3])])
    assert np.exp(table[bio.START]) == pytest.approx([0.5, 0.5, 0, 0, 0])
    assert np.exp(table[bio.IN_CAUSE]) == pytest.approx([1 / 3, 0, 1 / 3, 1 / 3, 0])


@given(st.integers(0, 10**6), st.integers(1, 4))
def test_viterbi_equals_brute_force(seed, length):
    rng = np.random.default_rng(seed)
    scores, transitions = rng.normal(size=(length, 5)), rng.normal(size=(6, 5))

    def total(path):
        steps = sum(transitions[pair] for pair in pairwise((bio.START, *path)))
        return steps + scores[range(length), path].sum()

    assert tuple(bio.viterbi(scores, transitions)) == max(
        product(range(5), repeat=length), key=total
    )


def test_the_graph_layer_equals_pytorch_geometric():
    torch.manual_seed(0)
    theirs, ours = SAGEConv(6, 4, aggr="mean"), SageLayer(6, 4)
    ours.neighbours.load_state_dict(theirs.lin_l.state_dict())
    ours.own.load_state_dict(theirs.lin_r.state_dict())
    nodes, edges = torch.randn(9, 6), torch.rand(9, 9) < 0.3
    edges[0] = False
    source_then_target = edges.T.nonzero().T
    expected = theirs(nodes, source_then_target)
    assert torch.allclose(ours(nodes[None], edges[None])[0], expected, atol=1e-6)


def graph_output(nodes, length, **settings):
    torch.manual_seed(0)
    module = GraphModule(6, TaggerSettings(encoder="", graph_hidden=8, graph_output=4, **settings))
    present = (torch.arange(len(nodes)) < length).long()
    edges = torch.diag(present[1:], -1).bool()
    return module.eval()(nodes[None], edges[None], present[None])[0, :length]


def test_the_bilstm_never_reads_padding():
    nodes = torch.randn(7, 6)
    assert torch.allclose(graph_output(nodes, 4), graph_output(nodes[:4], 4), atol=1e-6)


def test_without_node_features_only_the_tree_counts():
    a, b = torch.randn(2, 4, 6)
    assert not torch.allclose(graph_output(a, 4), graph_output(b, 4))
    assert torch.equal(
        graph_output(a, 4, node_features=False), graph_output(b, 4, node_features=False)
    )
