"""Dependency parsers behind one interface."""

from pathlib import Path

from causelink.errors import SetupError
from causelink.training.parsing.parse import Parser


def open_parser(name: str) -> Parser:
    """`name` is "spacy", "spacy:PIPELINE", "stanza", or the path of a CoNLL-U file."""
    kind, _, pipeline = name.partition(":")
    if name.lower().endswith(".conllu"):
        from causelink.training.parsing.conllu import ConlluParser

        return ConlluParser(Path(name))
    if kind == "spacy":
        from causelink.training.parsing.spacy import SpacyParser

        return SpacyParser(pipeline or "en_core_web_sm")
    if name == "stanza":
        from causelink.training.parsing.stanza import StanzaParser

        return StanzaParser()
    raise SetupError(
        f"There is no parser '{name}'. Choose spacy, spacy:PIPELINE, stanza or a .conllu file."
    )
