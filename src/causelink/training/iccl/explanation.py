"""An ICCL answer, with the demonstrations behind it."""

from typing import NamedTuple

import numpy as np

from causelink.events.linker import EventText
from causelink.text.words import Range
from causelink.training.iccl.finder import Iccl
from causelink.training.iccl.instances import Instance, instances


class Shown(NamedTuple):
    text: str
    causal: bool
    similarity: float
    """The cosine between its h(e1) - h(e2) and the query's."""


class Explanation(NamedTuple):
    score: float
    query: str
    demonstrations: list[Shown]


def explain_pair(iccl: Iccl, text: str, first: Range, second: Range) -> Explanation:
    (query,) = instances(EventText(text=text, events=[first, second]), [(0, 1)])
    (score,), (offsets,) = iccl.read([query])
    units = offsets / np.linalg.norm(offsets, axis=1, keepdims=True).clip(min=1e-9)
    shown = [
        Shown(_marked(instance), causal, float(unit @ units[-1]))
        for (instance, causal), unit in zip(iccl.demonstrations(query), units[:-1], strict=True)
    ]
    return Explanation(float(score), _marked(query), shown)


def _marked(instance: Instance) -> str:
    """The text with its two events in brackets."""
    text = instance.text
    marks = [
        m for event in (instance.first, instance.second) for m in zip(event, "[]", strict=True)
    ]
    for at, mark in sorted(marks, key=lambda mark: (-mark[0], mark[1])):
        text = text[:at] + mark + text[at:]
    return text
