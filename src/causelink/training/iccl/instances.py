"""A pair of events with its sentences, and the pool that demonstrations are drawn from."""

import json
import random
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from causelink.document import Pair
from causelink.errors import SetupError
from causelink.events.linker import EventText
from causelink.text.sentences import sentence_ranges
from causelink.text.words import Range, trim

STORED = 200  # of each kind


class Instance(NamedTuple):
    """The first event's sentence, then the second's if that is another one."""

    text: str
    first: Range
    second: Range


def instances(source: EventText, pairs: Iterable[Pair]) -> Iterator[Instance]:
    text = source.text
    sentences = source.sentences or sentence_ranges(text)
    starts = [start for start, _ in sentences]
    events = [trim(text, *event) for event in source.events or ()]

    def around(event: Range) -> Range:
        first, last = (max(bisect_right(starts, at) - 1, 0) for at in (event[0], event[1] - 1))
        return min(starts[first], event[0]), max(sentences[last][1], event[1])

    for a, b in pairs:
        one, other = (events[b], events[a]) if (a, b) in source.swapped else (events[a], events[b])
        (start, end), (other_start, other_end) = around(one), around(other)
        if start < other_end and other_start < end:
            start = min(start, other_start)
            shown, shift = text[start : max(end, other_end)], start
        else:
            shown = f"{text[start:end]} {text[other_start:other_end]}"
            shift = other_start - (end - start + 1)
        yield Instance(
            shown, (one[0] - start, one[1] - start), (other[0] - shift, other[1] - shift)
        )


@dataclass(frozen=True)
class Pool:
    causal: Sequence[Instance]
    others: Sequence[Instance]

    def check(self, counts: Sequence[int]) -> None:
        for kind, count in zip((self.causal, self.others), counts, strict=True):
            if count and len(kind) <= count:
                raise SetupError(
                    f"{count} demonstrations cannot be drawn from {len(kind)} pairs besides the "
                    "query. Add training data, or lower 'demonstrations'."
                )

    def draw(
        self, query: Instance, counts: Sequence[int], rng: random.Random | None = None
    ) -> list[tuple[Instance, bool]]:
        """Causal ones first, and never the query. Without `rng`, the query fixes the choice."""
        rng = rng or random.Random(ascii(tuple(query)))
        return [
            (instance, kind is self.causal)
            for kind, count in zip((self.causal, self.others), counts, strict=True)
            for instance in [i for i in rng.sample(kind, count and count + 1) if i != query][:count]
        ]

    def stored(self) -> "Pool":
        """The part that a model folder keeps, and that evaluation draws from."""
        rng = random.Random(0)
        return Pool(*(rng.sample(k, min(len(k), STORED)) for k in (self.causal, self.others)))

    def to_json(self) -> str:
        return json.dumps({"causal": self.causal, "others": self.others})

    @classmethod
    def from_json(cls, contents: bytes) -> "Pool":
        return cls(
            **{
                kind: [Instance(text, tuple(first), tuple(second)) for text, first, second in rows]
                for kind, rows in json.loads(contents).items()
            }
        )
