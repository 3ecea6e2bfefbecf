"""Look-up of things by where they stand in a text."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Generic, TypeVar

T = TypeVar("T")

_BLOCK = 256


class Places(Generic[T]):
    def __init__(self, entries: Iterable[tuple[int, int, T]]) -> None:
        self._entries = list(entries)
        self._blocks: dict[int, list[int]] = defaultdict(list)
        for n, (start, end, _) in enumerate(self._entries):
            for block in _blocks(start, end):
                self._blocks[block].append(n)

    def over(self, start: int, end: int) -> list[T]:
        """Those that overlap a range, in the order in which they were given."""
        near = {n for block in _blocks(start, end) for n in self._blocks.get(block, ())}
        entries = (self._entries[n] for n in sorted(near))
        return [thing for first, last, thing in entries if first < end and start < last]


def _blocks(start: int, end: int) -> range:
    return range(start // _BLOCK, end // _BLOCK + 1)
