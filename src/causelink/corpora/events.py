"""What the readers of event corpora share."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from itertools import takewhile
from typing import TypeVar
from xml.etree.ElementTree import Element

from defusedxml.ElementTree import fromstring

from causelink.document import EventLabels
from causelink.text.words import Range

K = TypeVar("K", bound=Hashable)


def event_labels(
    mentions: Mapping[K, Range], links: Iterable[tuple[K, K]], chains: Iterable[Iterable[K]] = ()
) -> tuple[tuple[Range, ...], EventLabels]:
    """The distinct mentions in text order, and labels that go by that order."""
    events = tuple(sorted(set(mentions.values())))
    position = {event: n for n, event in enumerate(events)}
    index = {key: position[event] for key, event in mentions.items()}
    pairs = frozenset((index[cause], index[effect]) for cause, effect in links)
    if any(cause == effect for cause, effect in pairs):
        raise ValueError("an event is linked to itself")
    groups = {frozenset(index[key] for key in chain if key in index) for chain in chains}
    return events, EventLabels(links=pairs, chains=tuple(sorted(filter(None, groups), key=sorted)))


@dataclass(frozen=True)
class CatFile:
    """A file of the CAT annotation tool. Its tokens are joined by spaces, a sentence to a line."""

    root: Element
    text: str
    tokens: dict[str, Range]
    sentences: tuple[Range, ...]

    @classmethod
    def parse(cls, contents: bytes) -> "CatFile":
        root = fromstring(contents)
        text, tokens = "", {}
        sentences: dict[str, Range] = {}
        for token in root.iter("token"):
            number = token.attrib["sentence"]
            text += " " if number in sentences else "\n" * bool(sentences)
            start, text = len(text), text + (token.text or "")
            tokens[identity(token)] = start, len(text)
            sentences[number] = sentences.get(number, (start,))[0], len(text)
        if not tokens:
            raise ValueError("it has no tokens")
        return cls(root, text, tokens, tuple(sentences.values()))

    def anchored(self) -> list[Element]:
        """The markables that stand on tokens."""
        return [markable for markable in self.root.iterfind("Markables/*") if len(markable)]

    def characters(self, markable: Element) -> Range:
        """A mention with a gap ("checked ... in") keeps the words before the gap."""
        ids = [identity(anchor) for anchor in markable]
        *_, (_, last) = takewhile(lambda at: int(at[1]) == int(ids[0]) + at[0], enumerate(ids))
        return self.tokens[ids[0]][0], self.tokens[last][1]


def identity(element: Element) -> str:
    return element.get("t_id") or element.get("m_id") or element.attrib["id"]
