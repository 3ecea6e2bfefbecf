"""The FinCausal shared task's metric.

NLTK's word tokens are labelled cause, effect or other. Precision, recall and F1 are averaged over
the three classes, weighted by their support, after each gold row of a text has taken the remaining
prediction that suits it best. Exact match compares row by row, so there the order of rows counts.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import takewhile
from operator import eq

from nltk.tokenize import NLTKWordTokenizer

from causelink.text.sentences import sentence_ranges

Pair = tuple[str, str]
"""The words of a cause and of its effect. They may be spaced differently from the text."""

_TOKENIZER = NLTKWordTokenizer()
OTHER, CAUSE, EFFECT = range(3)


def fincausal_scores(
    texts: Iterable[tuple[str, Sequence[Pair], Sequence[Pair]]],
) -> dict[str, float]:
    """Score texts, each with its gold rows and as many predicted rows."""
    confusion: Counter[tuple[int, int]] = Counter()
    rows = exact = exact_in_any_order = 0
    for text, gold_pairs, predicted_pairs in texts:
        tokens = _tokens(text)
        gold = [_labels(tokens, pair) for pair in gold_pairs]
        remaining = [_labels(tokens, pair) for pair in predicted_pairs]
        rows += len(gold)
        exact += sum(g == p for g, p in zip(gold, remaining, strict=True))
        exact_in_any_order += (Counter(gold) & Counter(remaining)).total()
        for labels in gold:
            options = [Counter(zip(labels, other, strict=True)) for other in remaining]
            best = max(options, key=lambda option: _weighted(option)["f1"])
            del remaining[options.index(best)]
            confusion += best
    return _weighted(confusion) | {
        "exact_match": exact / max(rows, 1),
        "exact_match_any_order": exact_in_any_order / max(rows, 1),
        "rows": rows,
    }


def _tokens(text: str) -> list[str]:
    """Like `nltk.word_tokenize`, with our sentences in place of a model that must be downloaded."""
    return [
        '"' if token in ("``", "''") else token
        for start, end in sentence_ranges(text)
        for token in _TOKENIZER.tokenize(text[start:end])
    ]


def _labels(tokens: list[str], pair: Pair) -> tuple[int, ...]:
    labels = [OTHER] * len(tokens)
    for label, phrase in zip((CAUSE, EFFECT), pair, strict=True):
        for position in _align(tokens, _tokens(phrase)):
            labels[position] = label
    return tuple(labels)


def _align(tokens: list[str], phrase: list[str]) -> range:
    """The longest unbroken run of the text that the phrase begins with.

    A phrase pieced together from several places earns its first piece only. Tokens that the text
    does not have are passed over.
    """
    phrase = [token for token in phrase if token in tokens]
    best = range(0)
    for start in range(len(tokens)):
        same = takewhile(bool, map(eq, tokens[start:], phrase))
        best = max(best, range(start, start + sum(same)), key=len)
    return best


def _weighted(confusion: Counter[tuple[int, int]]) -> dict[str, float]:
    scores = dict.fromkeys(("precision", "recall", "f1"), 0.0)
    for label in (OTHER, CAUSE, EFFECT):
        if hits := confusion[label, label]:
            support = sum(n for (gold, _), n in confusion.items() if gold == label)
            claimed = sum(n for (_, predicted), n in confusion.items() if predicted == label)
            weight = support / confusion.total()
            scores["precision"] += weight * hits / claimed
            scores["recall"] += weight * hits / support
            scores["f1"] += weight * 2 * hits / (support + claimed)
    return scores
