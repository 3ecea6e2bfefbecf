"""What a parser gives."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

ROOT = -1


class Word(NamedTuple):
    start: int
    end: int
    tag: str
    """Its Penn Treebank part of speech."""
    head: int
    """The index of its head among all the words of the text, or `ROOT`."""


Parse = list[Word]


class Parser(Protocol):
    @property
    def identity(self) -> str:
        """Changes whenever the parses might."""

    def __call__(self, texts: Sequence[str]) -> list[Parse]: ...
