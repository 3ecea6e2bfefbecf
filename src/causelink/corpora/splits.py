"""Splits that depend on a text alone: not on its file, its position or a seed."""

import hashlib
import re
from collections.abc import Iterable, Iterator

from causelink.document import AnnotatedDocument
from causelink.text.sentences import sentence_ranges

SPLITS = ("train", "validation", "test")
MIN_SHARED_WORDS = 6  # shorter sentences ("Read more.") recur by chance
NEAR_COPY = 0.35  # the share of its four-word runs that a near copy has in common with known text

_WORD = re.compile(r"[^\W_]+")


def text_key(text: str) -> str:
    """Equal for texts that differ only in case, spacing and punctuation."""
    return "".join(_WORD.findall(text.casefold()))


def group_of(document: AnnotatedDocument) -> str:
    """What must stay on one side of a split: a topic or an article, or else the text."""
    return (document.event_labels and document.event_labels.group) or document.text


def split_of(text: str, *, test: float, validation: float) -> str:
    """Put the share `test` of all texts into test, and `validation` of the rest into validation."""
    digest = hashlib.sha256(text_key(text).encode()).digest()
    position = int.from_bytes(digest[:8]) / 2**64
    if position < test:
        return "test"
    return "validation" if position >= 1 - validation * (1 - test) else "train"


class HeldOut:
    """Recognises a text that repeats a held-out text, or one sentence of it."""

    def __init__(self, documents: Iterable[AnnotatedDocument]) -> None:
        self._keys = {key for document in documents for key in _keys(document)}

    def overlaps(self, document: AnnotatedDocument) -> bool:
        return not self._keys.isdisjoint(_keys(document))


class NearCopies:
    """Recognises wording that repeats known text, if with other figures or a few other words."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._runs = {run for text in texts for run in word_runs(text)}

    def add(self, text: str) -> None:
        self._runs |= word_runs(text)

    def in_whole(self, text: str) -> bool:
        runs = word_runs(text)
        return len(runs & self._runs) > NEAR_COPY * len(runs)

    def in_a_sentence(self, text: str) -> bool:
        return any(self.in_whole(text[start:end]) for start, end in sentence_ranges(text))


def word_runs(text: str) -> set[tuple[str, ...]]:
    """Every four words in a row, figures aside."""
    words = re.findall(r"[^\W\d_]+", text.casefold())
    return {tuple(words[n : n + 4]) for n in range(len(words) - 3)}


def _keys(document: AnnotatedDocument) -> Iterator[str]:
    """In an event corpus, sentences without events, such as web addresses, may recur."""
    text, labels = document.text, document.event_labels
    yield text_key(text)
    if labels and labels.sentences:
        starts = [start for start, _ in document.events or ()]
        sentences = [(a, b) for a, b in labels.sentences if any(a <= at < b for at in starts)]
    else:
        sentences = sentence_ranges(text)
    for start, end in sentences:
        if len(text[start:end].split()) >= MIN_SHARED_WORDS:
            yield text_key(text[start:end])
