"""A tiny random encoder, for tests that train."""

from dataclasses import asdict
from itertools import product

import torch
from helpers import labelled, write_jsonl
from transformers import BertConfig, BertModel, BertTokenizer

THINGS = ["rain", "wind", "frost", "heat", "dust", "noise", "smoke", "rust", "mud", "fog"]
RECIPE = """
[model]
encoder = "./encoder"
word_dropout = 0.02

[training]
epochs = 5
batch_tokens = 160
learning_rate = 3e-3
head_learning_rate = 2e-3

[[data]]
path = "labels.jsonl"
join = 0.3

[card]
Limits = "It knows ten nouns."
"""


def save_tiny_encoder(folder, words, layers=1, **settings):
    torch.manual_seed(0)
    size = {"hidden_size": 32, "intermediate_size": 64, "num_attention_heads": 2}
    BertModel(
        BertConfig(vocab_size=2000, num_hidden_layers=layers, **size, **settings)
    ).save_pretrained(folder)
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words]
    BertTokenizer(vocab={word: n for n, word in enumerate(vocabulary)}).save_pretrained(folder)


def span_project(folder, layers=1):
    """An encoder, labels and the recipe toy.toml."""
    save_tiny_encoder(folder / "encoder", [".", "causes", "from", "and", *THINGS], layers)
    documents = [
        document
        for a, b in product(THINGS, THINGS)
        if a != b
        for document in (
            labelled(f"{a} causes {b}.", (a, b, "causes")),
            labelled(f"{a} from {b}.", (b, a, "from")),
            labelled(f"{a} and {b}."),
        )
    ]
    write_jsonl(folder / "labels.jsonl", map(asdict, documents))
    (folder / "toy.toml").write_text(RECIPE)
    return folder
