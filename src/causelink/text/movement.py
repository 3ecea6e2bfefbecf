"""Words that say which way something moved. All are in lower case."""

import re
from typing import Literal

Direction = Literal["up", "down"]


def _directions(up: str, down: str) -> dict[str, Direction]:
    return {**dict.fromkeys(up.split(), "up"), **dict.fromkeys(down.split(), "down")}


NOUNS = _directions(
    up="""increase increases rise rises growth gain gains improvement improvements jump jumps surge
    surges spike spikes uptick upturn climb expansion rebound""",
    down="""decrease decreases decline declines fall falls drop drops reduction reductions dip dips
    slump plunge downturn slowdown deterioration contraction""",
)
VERBS = _directions(
    up="""increase increases increased increasing rise rises rose risen rising grow grows grew grown
    growing improve improves improved improving jumped surged surging spiked climbed climbing soared
    soaring expanded widened doubled tripled rebounded raised""",
    down="""decrease decreases decreased decreasing decline declines declined declining fall falls
    fell fallen falling drop drops dropped dropping reduce reduces reduced reducing dipped slipped
    slid slumped plunged plummeted tumbled shrank shrunk shrinking narrowed halved deteriorated
    lowered""",
)
COMPARATIVES = _directions(
    up="up higher greater larger stronger", down="down lower fewer smaller weaker"
)
MOVEMENTS = NOUNS | VERBS | COMPARATIVES


def direction(text: str) -> Direction | None:
    """The way that the first word of movement in `text` points."""
    words = re.findall(r"[a-z]+(?:-[a-z]+)*", text.lower())
    return next((MOVEMENTS[word] for word in words if word in MOVEMENTS), None)
