"""Group an epoch's examples into batches of similar length."""

import random
from collections.abc import Sequence

from causelink.spans.encode import batches_by_length
from causelink.training.recipe import Schedule


def epoch_batches(
    lengths: Sequence[int], schedule: Schedule, rng: random.Random
) -> list[list[int]]:
    # Jitter, so that batches differ between epochs while padding stays small.
    jittered = [length * rng.uniform(1, 1.1) for length in lengths]
    if size := schedule.batch_size:
        order = sorted(range(len(lengths)), key=jittered.__getitem__)
        groups = [order[n : n + size] for n in range(0, len(order), size)]
    else:
        groups = list(batches_by_length(jittered, schedule.batch_tokens))
    rng.shuffle(groups)
    return groups
