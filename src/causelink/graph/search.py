"""From a question to the nodes that it is about."""

import logging
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from difflib import get_close_matches

from causelink.graph import vocabulary as v
from causelink.graph.grammar import core
from causelink.graph.mentions import read_mention
from causelink.graph.parts import Node
from causelink.graph.terms import BAR, read_terms
from causelink.graph.tokens import is_content, tokenize
from causelink.text.movement import Direction

log = logging.getLogger(__name__)

# A match that is not this close, as a share of the best one, merely has the words in it.
FAINT = 0.15

_WORD = re.compile(r"(?:non-)?\w+")
_ASKING = v.words(
    """why what how when if cause causes caused drove drives driver drivers explain explains reason
    reasons happen happens happened lead leads led result results resulted effect effects affect
    affects affected consequence consequences change changes changed move moved go goes gone went
    going get got so make makes made behind"""
)
_QUESTION_WORDS = v.words("why what how explain causes reasons effects consequences drivers")


class NodeIndex:
    def __init__(self, nodes: Iterable[Node]) -> None:
        self._nodes: dict[str, list[Node]] = defaultdict(list)
        self._words: set[str] = set()
        for node in nodes:
            if not node.unresolved:
                # The words as written count too: "pandemic" is not a term of "COVID-19 pandemic".
                words = _WORD.findall(node.subject.lower())
                self._words.update(words)
                for term in node.terms.union(map(v.stem, words)):
                    self._nodes[term].append(node)

    def matches(self, query: str) -> dict[Node, float]:
        """The nodes that have every term of the query, each with its closeness from 0 to 1."""
        if any(token.kind == "period" for token in tokenize(query)):
            log.warning("A date in a question is ignored. Filter by source or meta column instead.")
        for terms, direction in _readings(query):
            having = [set(self._nodes.get(term, ())) for term in terms]
            found = {
                node: _closeness(terms, node)
                for node in (self._nodes.get(terms[0], ()) if terms else ())
                if direction in (None, node.direction) and all(node in nodes for nodes in having)
            }
            if found:
                floor = FAINT * max(found.values())
                return {node: closeness for node, closeness in found.items() if closeness >= floor}
        return {}

    def nearest(self, query: str) -> dict[Node, float]:
        """The nodes that share some of the query's terms, or nearly, each with its likeness."""
        words = [token.word for token in tokenize(query) if is_content(token)]
        terms = set(_terms(self._corrected(word) for word in words if word not in _ASKING))
        shared = Counter(node for term in terms for node in self._nodes.get(term, ()))
        return {node: n / (len(terms) + max(n, len(node.terms)) - n) for node, n in shared.items()}

    def _corrected(self, word: str) -> str:
        if v.stem(word) in self._nodes:
            return word
        return next(iter(get_close_matches(word, sorted(self._words), 1, 0.7)), word)


def subject_of(query: str) -> str:
    """The query without its question and its direction."""
    named = [t for t in tokenize(query) if is_content(t) and t.word not in _ASKING]
    return query[named[0].start : named[-1].end] if named else query


def _readings(query: str) -> list[tuple[list[str], Direction | None]]:
    """Ways to take a query, the likeliest first. "Tree fell" asks for no direction."""
    tokens = tokenize(query)
    words = [token.word for token in tokens if token.kind == "word"]
    is_question = bool(words) and words[0] in _QUESTION_WORDS
    asked = [word for word in words if word not in _ASKING] if is_question else words
    moving = next((word for word in asked if word in v.MOVING), None)
    readings: list[tuple[list[str], Direction | None]] = []
    if moving:
        terms = _terms(word for word in asked if word != moving and word not in _ASKING)
        readings.append((terms, v.direction_of(moving, terms)))
    readings.append((_terms(asked), None))
    if not moving:
        readings.append((_terms(word for word in words if word not in _ASKING), None))
    if tokens and (mention := read_mention(core(tokens))).key:  # a phrase pasted from a document
        readings.append((sorted(mention.terms), mention.direction))
    return readings


def _terms(words: Iterable[str]) -> list[str]:
    return [term for term in read_terms(words) if term != BAR]


def _closeness(terms: list[str], node: Node) -> float:
    """The share of the node's terms that are asked for. Half that if they stand apart."""
    asked = set(terms)
    if node.terms <= asked:
        return 1.0
    own = _terms(token.word for token in tokenize(node.subject))
    is_together = any(set(own[n : n + len(asked)]) == asked for n in range(len(own)))
    return len(asked) / len(node.terms | asked) * (1 if is_together else 0.5)
