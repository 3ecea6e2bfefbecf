"""Within a document, recognise a cause as something that was given as an effect.

Prose seldom repeats a phrase: "the depot was closed" comes back as "the closure". Without this step
the links of a story would not form a chain.
"""

from collections.abc import Iterable
from dataclasses import replace

from causelink.graph.mentions import Mention
from causelink.graph.places import Places

# How far back, in characters, a phrase such as "the closure" may reach.
REACH = 1000
MAX_TERMS = 3

_TURNING = frozenset({"not", "up", "down"})


def join_mentions(links: list[tuple[Mention, Mention]]) -> list[tuple[Mention, Mention]]:
    """The causes and effects, each renamed if it stands for the other end of another link."""
    effects = _places(effect for _, effect in links)
    links = [(_joined(cause, effect, effects, overlaps=True), effect) for cause, effect in links]
    causes = _places(cause for cause, _ in links)
    return [(cause, _joined(effect, cause, causes, overlaps=False)) for cause, effect in links]


def _places(mentions: Iterable[Mention]) -> Places[Mention]:
    return Places((mention.start, mention.end, mention) for mention in mentions if mention.key)


def _joined(
    mention: Mention, partner: Mention, others: Places[Mention], *, overlaps: bool
) -> Mention:
    terms, same = mention.terms, []
    if overlaps:  # The middle of a chain is found twice, and not always with the same ends.
        over = others.over(mention.start, mention.end)
        same = [other for other in over if 2 * len(other.terms & terms) >= len(other.terms | terms)]
    if not same and mention.definite and 0 < len(terms) <= MAX_TERMS:
        earlier = others.over(max(0, mention.start - REACH), mention.start)
        same = [other for other in earlier if terms <= other.terms]
    same = [
        other
        for other in same
        if other.direction == mention.direction
        and other.key != partner.key
        and _TURNING.isdisjoint(other.terms ^ terms)
    ]
    if not same or any(other.key == mention.key for other in same):
        return mention
    nearest = max(same, key=lambda other: other.start)
    return replace(nearest, start=mention.start, end=mention.end, amounts=mention.amounts)
