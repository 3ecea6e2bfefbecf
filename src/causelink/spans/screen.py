"""Early exit: a network's lowest layers reject sentences, which then skip the others."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from causelink.spans.encode import STARTS_SENTENCE, Array, Window, padded_features

LONGEST_SCREENED = 80  # the screen averages over tokens, which drowns a claim in a longer sentence


@dataclass(frozen=True, slots=True)
class Stretch:
    """A window of one of the texts, or the sentences of it that passed the screen."""

    text: int
    window: Window
    states: Array | None = None  # [T, H], from the lowest layers

    def holds(self, other: "Stretch") -> bool:
        own, others = self.window.offsets, other.window.offsets
        return bool(
            self.text == other.text
            and own[0, 0] <= others[0, 0]
            and others[-1, 1] <= own[-1, 1]
            and len(other.window) <= len(self.window)  # the parts of a huge word share its offsets
        )


def passing(stretch: Stretch, states: Array, chances: Array, cut: float) -> Iterator[Stretch]:
    """Each run of sentences whose chance of a relation reaches `cut`, between the two markers.

    `chances` is indexed by the count of sentence starts up to a token.
    """
    window = stretch.window
    sentence = window.features[:, STARTS_SENTENCE].cumsum()
    lengths = np.bincount(sentence[1:-1])[sentence]
    passed = (chances[sentence] >= cut) | (lengths > LONGEST_SCREENED)
    passed[[0, -1]] = False
    for start, end in 1 + np.flatnonzero(np.diff(passed)).reshape(-1, 2):
        tokens = np.array([0, *range(start, end), len(window) - 1])
        offsets = window.offsets[tokens.clip(start, end - 1)]
        part = Window(window.ids[tokens], window.features[tokens], offsets)
        yield Stretch(stretch.text, part, states[tokens])


def without_repeats(stretches: Iterable[Stretch]) -> Iterator[Stretch]:
    """Neighbouring windows share a sentence. Where it passes alone, one reading is enough."""
    held = None
    for stretch in stretches:
        if held and not stretch.holds(held):
            if held.holds(stretch):
                continue
            yield held
        held = stretch
    if held:
        yield held


def upper_inputs(stretches: list[Stretch]) -> dict[str, Array]:
    """Pad what passed into `states` [B, T, H] and `features` [B, T, 4]."""
    features = padded_features([stretch.window for stretch in stretches])
    rows = [stretch.states for stretch in stretches if stretch.states is not None]
    states = np.zeros((*features.shape[:2], rows[0].shape[1]), np.float32)
    for padded, row in zip(states, rows, strict=True):
        padded[: len(row)] = row
    return {"states": states, "features": features}
