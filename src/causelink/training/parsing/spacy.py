"""Parse with spaCy."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from causelink.errors import SetupError
from causelink.training.parsing.parse import ROOT, Parse, Word

if TYPE_CHECKING:
    from spacy.tokens import Doc


class SpacyParser:
    def __init__(self, pipeline: str) -> None:
        try:
            import spacy

            self._nlp = spacy.load(pipeline, exclude=["ner", "lemmatizer"])
        except (ImportError, OSError) as error:
            raise SetupError(
                f"spaCy's pipeline '{pipeline}' cannot be loaded ({str(error)[:60]}). "
                f"Run: pip install spacy && python -m spacy download {pipeline}"
            ) from None
        if not {"tagger", "parser"} <= set(self._nlp.pipe_names):
            raise SetupError(
                f"spaCy's pipeline '{pipeline}' lacks a tagger or a parser. Use en_core_web_sm."
            )
        self.identity = f"spacy {pipeline} {self._nlp.meta['version']}"

    def __call__(self, texts: Sequence[str]) -> list[Parse]:
        return [_words(document) for document in self._nlp.pipe(texts, batch_size=64)]


def _words(document: "Doc") -> Parse:
    """spaCy makes tokens of extra white space, and they can be heads, so they stay."""
    return [
        Word(t.idx, t.idx + len(t), t.tag_, ROOT if t.head.i == t.i else t.head.i) for t in document
    ]
