"""Within a document, recognise a cause as something that was given as an effect.

Prose seldom repeats a phrase: "the depot was closed" comes back as "the closure". Without this step
the links of a story would not form a chain.
"""

from dataclasses import replace

from causelink.graph.mentions import Mention
from causelink.graph.places import Places

# How far back, in characters, a phrase such as "the closure" may reach.
REACH = 1000
MAX_TERMS = 3


def join_mentions(causes: list[Mention], effects: list[Mention]) -> list[Mention]:
    """Each cause, renamed if it stands for the effect of another statement."""
    places = Places((effect.start, effect.end, effect) for effect in effects if effect.key)
    return [_joined(cause, own, places) for cause, own in zip(causes, effects, strict=True)]


def _joined(cause: Mention, own_effect: Mention, effects: Places[Mention]) -> Mention:
    if not cause.key:
        return cause
    # The middle of a chain is found twice, and not always with the same ends.
    same = [
        effect
        for effect in effects.over(cause.start, cause.end)
        if effect.direction == cause.direction
        and 2 * len(effect.terms & cause.terms) >= len(effect.terms | cause.terms)
    ]
    if not same and cause.definite and len(cause.terms) <= MAX_TERMS:
        same = [
            effect
            for effect in effects.over(max(0, cause.start - REACH), cause.start)
            if cause.terms <= effect.terms
            and cause.direction == effect.direction
            and "not" not in effect.terms - cause.terms
        ]
    same = [effect for effect in same if effect.key != own_effect.key]
    if not same or any(effect.key == cause.key for effect in same):
        return cause
    nearest = max(same, key=lambda effect: effect.start)
    return replace(nearest, start=cause.start, end=cause.end, amounts=cause.amounts)
