"""A tiny random encoder, for tests that train."""

import torch
from transformers import BertConfig, BertModel, BertTokenizer

THINGS = ["rain", "wind", "frost", "heat", "dust", "noise", "smoke", "rust", "mud", "fog"]


def save_tiny_encoder(folder, words, **settings):
    torch.manual_seed(0)
    size = {"hidden_size": 32, "intermediate_size": 64, "num_attention_heads": 2}
    BertModel(BertConfig(vocab_size=2000, num_hidden_layers=1, **size, **settings)).save_pretrained(
        folder
    )
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words]
    BertTokenizer(vocab={word: n for n, word in enumerate(vocabulary)}).save_pretrained(folder)
