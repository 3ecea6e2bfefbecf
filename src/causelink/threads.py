"""Share work among threads."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain, islice
from typing import TypeVar

T = TypeVar("T")
U = TypeVar("U")


def in_threads(work: Callable[[T], U], items: Iterable[T], workers: int) -> Iterator[U]:
    """Like `map`. Only a few items run ahead, which bounds memory and the wait after Ctrl-C."""
    first = list(islice(rest := iter(items), 2))
    items = chain(first, rest)
    if min(workers, len(first)) < 2:
        yield from map(work, items)
        return
    with ThreadPoolExecutor(workers) as pool:
        running: deque[Future[U]] = deque()
        for item in items:
            running.append(pool.submit(work, item))
            if len(running) > 2 * workers:
                yield running.popleft().result()
        yield from (future.result() for future in running)
