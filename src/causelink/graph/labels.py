"""Short names for nodes."""

from itertools import pairwise

from causelink.graph import vocabulary as v
from causelink.graph.tokens import Token
from causelink.text.movement import Direction

LABEL_CHARACTERS = 64


def written(tokens: list[Token]) -> str:
    """The tokens with a space between, except where they touch in the text."""
    text = tokens[0].text if tokens else ""
    for before, token in pairwise(tokens):
        text += token.text if token.start == before.end or token.word == "," else f" {token.text}"
    return text.removesuffix(".") if tokens and tokens[-1].word == "." else text


def moving_label(word: str, direction: Direction, subject: str) -> str:
    """Mostly "higher X" or "lower X", but "strength in Asia" is not "higher Asia"."""
    if word in v.MOVING_ADJECTIVES and word not in ("up", "down"):
        return f"{word} {subject}"
    if word in ("growth", "strength", "weakness", "softness", "deterioration", "slowdown"):
        return f"{word} in {subject}"
    if word.startswith(("improv", "expan", "weaken", "strengthen")):
        adjectives = {"imp": "improved", "exp": "expanded", "wea": "weaker", "str": "stronger"}
        return f"{adjectives[word[:3]]} {subject}"
    return f"{'higher' if direction == 'up' else 'lower'} {subject}"


def shortened(label: str) -> str:
    label = " ".join(label.split())
    if len(label) <= LABEL_CHARACTERS:
        return label
    return label[:LABEL_CHARACTERS].rsplit(" ", 1)[0].rstrip(",")[: LABEL_CHARACTERS - 1] + "…"
