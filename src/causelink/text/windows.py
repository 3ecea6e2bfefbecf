"""Cut a long run of sentences into overlapping windows."""

from collections.abc import Sequence
from itertools import pairwise

from causelink.text.words import Range


def plan_windows(edges: Sequence[int], target: int, limit: int) -> list[Range]:
    """Token ranges that cover sentences with the given `edges` (each start, then the last end).

    A window takes whole sentences up to `target` tokens and begins with the last sentence of the
    window before, so neighbouring sentences are always read together. To hold such a pair it may
    grow to `limit` tokens. A sentence over half of `limit` is treated as several shorter ones.
    """
    cuts = list(edges[:1])
    for start, end in pairwise(edges):
        parts = -(-(end - start) // (limit // 2))
        cuts += [start + (end - start) * n // parts for n in range(1, parts + 1)]
    windows = []
    first, final = 0, len(cuts) - 1
    while first < final:
        last = min(first + 2, final)
        while last < final and cuts[last + 1] - cuts[first] <= target:
            last += 1
        windows.append((cuts[first], cuts[last]))
        first = last - 1 if last < final else final
    return windows
