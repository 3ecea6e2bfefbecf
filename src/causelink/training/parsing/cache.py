"""Keep parses between runs."""

from collections.abc import Sequence

from causelink.training.cache import cached
from causelink.training.parsing.parse import Parse, Parser, Word


def cached_parses(parser: Parser, texts: Sequence[str]) -> list[Parse]:
    return [[Word(*fields) for fields in words] for words in cached(parser, parser.identity, texts)]
