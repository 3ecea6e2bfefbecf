"""Parse with Stanza, as the paper does."""

from collections.abc import Sequence
from typing import Any

from causelink.errors import SetupError
from causelink.training.parsing.parse import ROOT, Parse, Word


class StanzaParser:
    def __init__(self) -> None:
        try:
            import stanza

            self._pipeline = stanza.Pipeline(
                "en", processors="tokenize,pos,lemma,depparse", download_method=None, verbose=False
            )
        except (ImportError, OSError, ValueError):
            raise SetupError(
                "Stanza's English models are not installed. "
                "Run: pip install stanza && python -c \"import stanza; stanza.download('en')\""
            ) from None
        self.identity = f"stanza {stanza.__version__}"

    def __call__(self, texts: Sequence[str]) -> list[Parse]:
        return [words_of(document) for document in self._pipeline.bulk_process(list(texts))]


def words_of(document: Any) -> Parse:
    """Convert a `stanza.Document`. A word with no offsets of its own takes its token's."""
    words: Parse = []
    for sentence in document.sentences:
        first = len(words)
        for token in sentence.tokens:
            for word in token.words:
                placed = token if word.start_char is None else word
                head = first + word.head - 1 if word.head else ROOT
                words.append(Word(placed.start_char, placed.end_char, word.xpos or "", head))
    return words
